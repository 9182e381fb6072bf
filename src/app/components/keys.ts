/** Whether the key event targets a text input, a menu or a dialog, and so must not trigger a shortcut. */
export function isTyping({ target }: KeyboardEvent): boolean {
  return (
    target instanceof Element && target.closest('dialog, select, input:not([type=radio], [type=checkbox])') !== null
  );
}

/** Moves the keyboard focus to the gallery, if the screen has one. */
export function focusGallery(): void {
  document.querySelector<HTMLElement>('.gallery')?.focus();
}

export function handleInputExitKey({ key }: { key: string }): void {
  if (key === 'Enter' || key === 'Escape') focusGallery();
}

/** Whether the event is Space on a control that was focused by keyboard, rather than a button focused by a click. */
export function isButtonActivation({ code, target }: KeyboardEvent): boolean {
  return (
    code === 'Space' && target instanceof Element && target.matches('button, input') && target !== lastClickedButton
  );
}

let lastClickedButton: Element | null | undefined;
addEventListener('pointerdown', ({ target }) => {
  lastClickedButton = target instanceof Element ? target.closest('button') : null;
});

/** By default tinykeys also drops repeats and every key in a form control. Each binding decides on those itself. */
export const KEY_BINDING_OPTIONS = { ignore: (event: KeyboardEvent) => event.isComposing };
