import { useEffect } from 'react';

/**
 * Ignores the second click of a double click if it hits another control than the first. That happens when the first
 * click removes a row or closes a dialog, and another Delete or Cancel button moves under the pointer.
 */
export function useDoubleClickGuard(): void {
  useEffect(() => {
    let firstControl: Element | null = null;
    const guardClick = (event: MouseEvent) => {
      const control = event.target instanceof Element ? event.target.closest('button, a') : null;
      if (event.detail <= 1) firstControl = control;
      if (!control || control === firstControl) return;
      event.preventDefault();
      event.stopPropagation();
    };
    // A download's synthetic click, between the two, must not count as the first.
    const listener = (event: MouseEvent) => event.isTrusted && guardClick(event);
    addEventListener('click', listener, true);
    return () => removeEventListener('click', listener, true);
  }, []);
}
