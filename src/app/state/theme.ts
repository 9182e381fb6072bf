import { create } from 'zustand';

type Theme = 'light' | 'dark';

const STORAGE_KEY = 'exemplar-theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const getSystemTheme = (): Theme => (systemIsDark.matches ? 'dark' : 'light');

/** `localStorage` can be read before the first paint, which IndexedDB cannot. It throws where site data is blocked. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

let chosenTheme = withStorage((storage) => storage.getItem(STORAGE_KEY) as Theme | null);

function applyTheme(): { theme: Theme } {
  const theme = chosenTheme ?? getSystemTheme();
  document.documentElement.dataset.theme = theme;
  return { theme };
}

export const useTheme = create(applyTheme);

systemIsDark.addEventListener('change', () => useTheme.setState(applyTheme()));

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const nextTheme = useTheme.getState().theme === 'dark' ? 'light' : 'dark';
  chosenTheme = nextTheme === getSystemTheme() ? undefined : nextTheme;
  withStorage((storage) => (chosenTheme ? storage.setItem(STORAGE_KEY, chosenTheme) : storage.removeItem(STORAGE_KEY)));
  useTheme.setState(applyTheme());
}
