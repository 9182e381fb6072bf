import { create } from 'zustand';

/** The URL holds the page, so back, forward and reload need no other state. */
export type Route =
  | { page: 'start' }
  | { page: 'import' | 'model' }
  | { page: 'segmentation'; projectId: string }
  | { page: 'lab'; preset?: string }
  | { page: 'project'; projectId: string; screen?: string };

function parseRoute(hash: string): Route {
  const [, page, id, screen] = hash.split('/');
  if (page === 'project' && id) return { page, projectId: id, screen };
  if (page === 'segmentation' && id) return { page, projectId: id };
  if (page === 'lab') return { page, preset: id };
  return { page: page === 'import' || page === 'model' ? page : 'start' };
}

export function formatHref(route: Route): string {
  if (route.page === 'project') return `#/project/${route.projectId}${route.screen ? `/${route.screen}` : ''}`;
  if (route.page === 'segmentation') return `#/segmentation/${route.projectId}`;
  if (route.page === 'lab' && route.preset) return `#/lab/${route.preset}`;
  return route.page === 'start' ? '#/' : `#/${route.page}`;
}

export const useRoute = create<Route>(() => parseRoute(location.hash));

addEventListener('hashchange', () => useRoute.setState(parseRoute(location.hash), true));

export function navigateTo(route: Route, { replace = false } = {}): void {
  if (formatHref(route) !== location.hash) history[replace ? 'replaceState' : 'pushState'](null, '', formatHref(route));
  useRoute.setState(route, true);
}

export function showScreen(screen: string): void {
  const route = useRoute.getState();
  if (route.page === 'project') navigateTo({ ...route, screen });
}
