import { Chooser } from '../components/Chooser.tsx';
import { commands, getSlotKey } from '../features/commands/commands.ts';
import { decideFocusedItems } from '../state/labeling.ts';
import { closePanel, useGalleryKeys } from '../state/panels.ts';
import { navigateTo, showScreen } from '../state/route.ts';
import { useSession } from '../state/session.ts';
import { Shortcut } from './HelpDialog.tsx';
import { screens } from './screens.ts';

/** Lists the commands available on the current screen, searchable by name. */
export function CommandPalette() {
  const { labels, project } = useSession();
  const inGallery = useGalleryKeys(({ bound }) => bound);
  const entries: { name: string; shown?: string; run(): void }[] = [
    ...screens.map(({ id, name }) => ({ name: `Go to ${name}`, run: () => showScreen(id) })),
    { name: 'Go to the Lab', run: () => navigateTo({ page: 'lab', preset: project.id }) },
    { name: 'Go to all projects', run: () => navigateTo({ page: 'start' }) },
    ...commands
      .filter((command) => !command.keysOnly && (inGallery || !command.inGallery) && command.applies?.() !== false)
      .map((command) => ({ ...command, run: () => command.run(0) })),
    ...(inGallery ? labels.classes : []).map(({ id, name, slot }) => ({
      name: `Label as ${name}`,
      shown: getSlotKey(slot),
      run: () => decideFocusedItems({ id }),
    })),
  ];

  function getChoices(text: string) {
    const words = text.toLowerCase().split(/\s+/);
    return entries
      .filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
      .map(({ name, shown, run }) => ({
        key: name,
        run,
        shown: (
          <>
            <span className="grow clipped">{name}</span>
            {shown && <Shortcut shown={shown} />}
          </>
        ),
      }));
  }

  return (
    <Chooser
      title="Commands"
      label="Command"
      placeholder="Type a command, then Enter"
      getChoices={getChoices}
      onClose={closePanel}
    />
  );
}
