import { Dialog } from '../components/Dialog.tsx';
import { commands } from '../features/commands/commands.ts';

const NAVIGATION_SHORTCUTS = [
  { name: 'Move between cards', shown: '← ↑ → ↓' },
  { name: 'Select a run of cards', shown: 'Shift + arrows or click' },
  { name: 'Select cards one by one', shown: 'Ctrl + click' },
  { name: 'On the map: move a ring, open it, zoom', shown: '← ↑ → ↓  Enter  + −' },
];

export function Shortcut({ shown }: { shown: string }) {
  return <kbd>{navigator.platform.startsWith('Mac') ? shown.replace('Ctrl', '⌘') : shown}</kbd>;
}

export function HelpDialog({ onClose }: { onClose(): void }) {
  const applicableCommands = commands.filter(({ applies }) => applies?.() !== false);
  return (
    <Dialog title="Keys" wide onClose={onClose}>
      <dl className="keys">
        {[...NAVIGATION_SHORTCUTS, ...applicableCommands].map(
          ({ name, shown }) =>
            shown && (
              <div key={name} className="row">
                <dt className="grow">{name}</dt>
                <dd>
                  <Shortcut shown={shown} />
                </dd>
              </div>
            ),
        )}
      </dl>
    </Dialog>
  );
}
