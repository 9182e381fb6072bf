import { updateViewState, useSession } from './session.ts';
import type { ViewState } from './view-state.ts';
import { getFocusedItem, getVisibleItems } from './visible-items.ts';

/** Where a run of selected series started. */
let anchor: number | undefined;

export function clearSelection(): void {
  anchor = undefined;
  if (useSession.getState().selection.size) useSession.setState({ selection: new Set() });
}

/** Changes what the gallery shows, and clears the selection so that no hidden item gets labeled. */
export function updateGalleryView(changes: Partial<ViewState>): void {
  clearSelection();
  updateViewState(changes);
}

/** Selects everything from the start of the run to this series. */
export function extendSelectionTo(item: number): void {
  const session = useSession.getState();
  const items = getVisibleItems(session);
  if (anchor === undefined || !items.includes(anchor)) anchor = getFocusedItem(session) ?? item;
  const [from, to] = [items.indexOf(anchor), items.indexOf(item)].sort((a, b) => a - b);
  useSession.setState({ selection: new Set(items.subarray(from, to + 1)) });
  updateViewState({ focus: item });
}

/** With `keepFocused`, a first pick joins the focused series, as in a file manager. */
export function toggleSelection(item: number, { keepFocused = false } = {}): void {
  const session = useSession.getState();
  const selection = new Set(session.selection);
  const focused = getFocusedItem(session);
  if (keepFocused && selection.size === 0 && focused !== undefined && focused !== item) selection.add(focused);
  if (!selection.delete(item)) selection.add(item);
  anchor = item;
  useSession.setState({ selection });
  updateViewState({ focus: item });
}

export function selectAll(): void {
  useSession.setState({ selection: new Set(getVisibleItems(useSession.getState())) });
}

export function moveFocus(offset: number, { extend = false } = {}): void {
  const session = useSession.getState();
  const items = getVisibleItems(session);
  const focused = getFocusedItem(session);
  if (focused === undefined) return;
  const item = items[Math.max(0, Math.min(items.length - 1, items.indexOf(focused) + offset))];
  if (extend) {
    extendSelectionTo(item);
  } else {
    anchor = undefined;
    updateViewState({ focus: item });
  }
}
