import { create } from 'zustand';

/** The part of the screen that a key has asked for. */
export const usePanel = create<{ panel?: 'help' | 'palette' | 'find-class' | 'note' }>(() => ({}));

/** Whether the screen has series to label, and so the keys for that. */
export const useGalleryKeys = create(() => ({ bound: false }));

export function closePanel(): void {
  usePanel.setState({ panel: undefined });
}
