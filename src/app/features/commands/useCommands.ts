import { useLayoutEffect } from 'react';
import { tinykeys } from 'tinykeys';
import { isButtonActivation, isTyping, KEY_BINDING_OPTIONS } from '../../components/keys.ts';
import { useGalleryKeys } from '../../state/panels.ts';
import { commands } from './commands.ts';

/** While the component is mounted, binds the gallery commands if `inGallery` is true, otherwise the other commands. */
export function useCommands({ inGallery }: { inGallery: boolean }): void {
  useLayoutEffect(() => {
    const bindings = commands
      .filter((command) => command.inGallery === inGallery && command.applies?.() !== false)
      .flatMap(({ keys = [], run, repeats }) =>
        keys.map((key, index) => [
          key,
          (event: KeyboardEvent) => {
            const isGlobalShortcut = !inGallery && key.startsWith('$mod');
            if (!isGlobalShortcut && (isTyping(event) || isButtonActivation(event))) return;
            event.preventDefault();
            if (repeats || !event.repeat) run(index, event.key);
          },
        ]),
      );
    const unbindKeys = tinykeys(window, Object.fromEntries(bindings), KEY_BINDING_OPTIONS);
    if (!inGallery) return unbindKeys;
    useGalleryKeys.setState({ bound: true });
    return () => {
      unbindKeys();
      useGalleryKeys.setState({ bound: false });
    };
  }, [inGallery]);
}
