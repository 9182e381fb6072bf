import { clearSelection, selectAll, toggleSelection } from '../../state/focus.ts';
import { openGroup } from '../../state/grouping.ts';
import { clearLabel, decideFocusedItems, navigateHistory } from '../../state/labeling.ts';
import { usePanel } from '../../state/panels.ts';
import { downloadProject } from '../../state/project-download.ts';
import { findSimilar } from '../../state/reviewing.ts';
import { labelMoreOnceDone, predictRemaining } from '../../state/rounds.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { toggleSound } from '../../state/sound.ts';
import { switchTheme } from '../../state/theme.ts';
import { getFocusedItem } from '../../state/visible-items.ts';
import { downloadCompleteCsv } from '../export/exporting.ts';

/** One record feeds the key bindings, the help sheet and the palette. */
export interface Command {
  readonly name: string;
  /** In tinykeys' notation. */
  readonly keys?: readonly string[];
  /** How the help sheet writes them. */
  readonly shown?: string;
  /** Left out of the palette, where it would make no sense. */
  readonly keysOnly?: boolean;
  /** Whether it needs a gallery on the screen. */
  readonly inGallery: boolean;
  /** Whether key auto-repeat runs it again. A held key must not label a whole batch. */
  readonly repeats?: boolean;
  /** Whether the open project has a use for it. */
  applies?(): boolean;
  /** Receives the key's index in `keys`, and the character that it typed. */
  run(keyIndex: number, typed?: string): void;
}

const isOutsideAudit = () => useSession.getState().place.screen !== 'audit';

const hasLabels = () => useSession.getState().labels.labeledCount > 0;

const DIGITS = [...'1234567890'];

export function getSlotKey(slot: number): string | undefined {
  return slot < 20 ? `${slot < 10 ? '' : '⇧'}${DIGITS[slot % 10]}` : undefined;
}

// Digits go by position, so they work on layouts where the top row types other characters.
export const commands: readonly Command[] = [
  {
    name: 'Label and move on. A free key makes a new class',
    keys: ['Digit', 'Numpad'].flatMap((row) => DIGITS.map((digit) => row + digit)),
    shown: '1 … 9, 0',
    keysOnly: true,
    inGallery: true,
    run: (index) => decideFocusedItems({ slot: index % 10 }),
  },
  {
    name: 'The same, for classes 11 to 20',
    keys: DIGITS.map((digit) => `Shift+Digit${digit}`),
    shown: 'Shift 1 … 0',
    keysOnly: true,
    inGallery: true,
    // On AZERTY, Shift is how a digit is typed.
    run: (index, typed) => decideFocusedItems({ slot: typed === DIGITS[index] ? index : 10 + index }),
  },
  {
    name: 'Label by name, or with a new class',
    keys: ['c'],
    shown: 'C',
    inGallery: true,
    run() {
      // Typing a name is deliberate, unlike an accidental extra class key.
      useSession.setState({ isListFinished: false });
      usePanel.setState({ panel: 'find-class' });
    },
  },
  { name: 'Mark as unsure', keys: ['u'], shown: 'U', inGallery: true, run: () => decideFocusedItems('unsure') },
  { name: 'Remove the label', keys: ['Backspace', 'Delete'], shown: 'Backspace', inGallery: true, run: clearLabel },
  { name: 'Write a note', keys: ['n'], shown: 'N', inGallery: true, run: () => usePanel.setState({ panel: 'note' }) },
  {
    name: 'Add to the selection, or take out of it',
    keys: ['x'],
    shown: 'X',
    inGallery: true,
    applies: isOutsideAudit,
    run() {
      const item = getFocusedItem(useSession.getState());
      if (item !== undefined) toggleSelection(item);
    },
  },
  {
    name: 'Play the sound, or stop it',
    keys: ['Space'],
    shown: 'Space',
    inGallery: true,
    applies: () => getSignals().series.kind === 'sound',
    run() {
      const item = getFocusedItem(useSession.getState());
      if (item !== undefined) toggleSound(getSignals().series, item);
    },
  },
  {
    name: 'Find similar series',
    keys: ['f'],
    shown: 'F',
    inGallery: true,
    applies: isOutsideAudit,
    run: () => findSimilar(),
  },
  { name: 'Label a whole group', keys: ['g'], shown: 'G', inGallery: true, applies: isOutsideAudit, run: openGroup },
  {
    name: 'Label more, once the batch is done',
    keys: ['m'],
    shown: 'M',
    inGallery: true,
    applies: isOutsideAudit,
    run: labelMoreOnceDone,
  },
  { name: 'Select all', keys: ['$mod+a'], shown: 'Ctrl A', inGallery: true, applies: isOutsideAudit, run: selectAll },
  { name: 'Select none', keys: ['Escape'], shown: 'Esc', inGallery: true, run: clearSelection },
  {
    name: 'Undo',
    keys: ['$mod+z'],
    shown: 'Ctrl Z',
    inGallery: true,
    repeats: true,
    run: () => navigateHistory('undo'),
  },
  {
    name: 'Redo',
    keys: ['$mod+Shift+z', '$mod+y'],
    shown: 'Ctrl Shift Z',
    inGallery: true,
    repeats: true,
    run: () => navigateHistory('redo'),
  },
  { name: 'Label the rest', inGallery: false, applies: hasLabels, run: predictRemaining },
  {
    name: 'Download the labels and guesses as CSV',
    inGallery: false,
    applies: hasLabels,
    run: downloadCompleteCsv,
  },
  {
    name: 'Save the project file',
    keys: ['$mod+s'],
    shown: 'Ctrl S',
    inGallery: false,
    run: () => downloadProject(useSession.getState().project.id),
  },
  { name: 'Switch between light and dark', inGallery: false, run: switchTheme },
  {
    name: 'Find a command',
    keys: ['$mod+k'],
    shown: 'Ctrl K',
    keysOnly: true,
    inGallery: false,
    run: () => usePanel.setState({ panel: 'palette' }),
  },
  {
    name: 'Show the keys',
    keys: ['Shift+?', '?'],
    shown: '?',
    inGallery: false,
    run: () => usePanel.setState({ panel: 'help' }),
  },
];
