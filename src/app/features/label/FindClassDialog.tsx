import { findClassNameProblem } from '../../../project/labels/class-choice.ts';
import type { LabelClass } from '../../../project/labels/log.ts';
import { type Choice, Chooser } from '../../components/Chooser.tsx';
import { ClassTag } from '../../components/display.tsx';
import { decideFocusedItems } from '../../state/labeling.ts';
import { useSession } from '../../state/session.ts';

const MAX_SUGGESTION_COUNT = 10;

/** The typed text comes first, so Enter takes it exactly: "N" and "Noise", or "a" and "A", are different classes. */
function listClassChoices(classes: readonly LabelClass[], text: string): Choice[] {
  const lowerText = text.toLowerCase();
  const getMatchRank = ({ name }: LabelClass) => (name === text ? -1 : name.toLowerCase().indexOf(lowerText));
  const matches = classes.filter(({ name }) => name.toLowerCase().includes(lowerText));
  if (text) matches.sort((a, b) => getMatchRank(a) - getMatchRank(b) || a.name.length - b.name.length);
  const suggestions = matches.slice(0, MAX_SUGGESTION_COUNT).map((match) => ({
    key: match.id,
    shown: <ClassTag {...match} />,
    run: () => decideFocusedItems({ id: match.id }),
  }));
  if (!text || matches[0]?.name === text) return suggestions;
  const content = <span className="clipped">{findClassNameProblem(text, classes) ?? `New class “${text}”`}</span>;
  return [{ key: 'new', shown: content, run: () => decideFocusedItems({ name: text }) }, ...suggestions];
}

/** Labels by class name, for projects with more classes than keys. An unknown name creates a class. */
export function FindClassDialog({ onClose }: { onClose(): void }) {
  const classes = useSession(({ labels }) => labels.classes);
  return (
    <Chooser
      title="Label as"
      label="Class name"
      placeholder="Type a name and Enter, or ↓ for a suggestion"
      getChoices={(name) => listClassChoices(classes, name)}
      onClose={onClose}
    />
  );
}
