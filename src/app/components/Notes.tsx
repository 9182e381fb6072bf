import { useState } from 'react';
import { stripFlagHints } from '../../common/text-format.ts';
import { Button } from './controls.tsx';
import { Callout } from './display.tsx';

const COLLAPSED_NOTE_COUNT = 6;

/** Shows the first `COLLAPSED_NOTE_COUNT` notes until the user expands the list. */
export function Notes({ notes, tone }: { notes: readonly string[]; tone?: 'warning' }) {
  const [isExpanded, setIsExpanded] = useState(false);
  if (notes.length === 0) return null;
  const expandButton = !isExpanded && notes.length > COLLAPSED_NOTE_COUNT && (
    <Button onClick={() => setIsExpanded(true)}>Show all {notes.length}</Button>
  );
  return (
    <Callout tone={tone} action={expandButton}>
      {(isExpanded ? notes : notes.slice(0, COLLAPSED_NOTE_COUNT)).map(stripFlagHints).join('\n')}
    </Callout>
  );
}
