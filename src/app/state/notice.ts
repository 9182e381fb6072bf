import { create } from 'zustand';

export interface Notice {
  readonly text: string;
  /** A problem stays until it is dismissed. */
  readonly problem: boolean;
  readonly action?: { readonly name: string; run(): void };
}

export const useNotice = create<{ notice?: Notice }>(() => ({}));

export function showNotice(text: string, action?: Notice['action']): void {
  useNotice.setState({ notice: { text, problem: false, action } });
}

export function showError(text: string): void {
  useNotice.setState({ notice: { text, problem: true } });
}

export function dismissNotice(): void {
  useNotice.setState({ notice: undefined });
}

// A message is about the screen that it appeared on.
addEventListener('hashchange', dismissNotice);
