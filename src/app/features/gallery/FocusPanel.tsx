import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { formatCount } from '../../../common/text-format.ts';
import { findContainingRecording } from '../../../project/context-excerpts.ts';
import { resolveResultClasses } from '../../../project/predictions.ts';
import { ItemChart } from '../../charts/ItemChart.tsx';
import { RecordingChart } from '../../charts/RecordingChart.tsx';
import { Spectrogram } from '../../charts/Spectrogram.tsx';
import { handleInputExitKey } from '../../components/keys.ts';
import { commitNote, typeNote } from '../../state/notes.ts';
import { closePanel, usePanel } from '../../state/panels.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { stopSound } from '../../state/sound.ts';
import { ItemDetails, PlayButton } from './ItemDetails.tsx';
import { usePrefetch } from './usePrefetch.ts';

function NoteInput({ item }: { item: number }) {
  const savedNote = useSession(({ labels }) => labels.notes.get(item) ?? '');
  const [draft, setDraft] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const isFocusRequested = usePanel(({ panel }) => panel === 'note');

  useEffect(() => {
    if (!isFocusRequested) return;
    input.current?.focus();
    closePanel();
  }, [isFocusRequested]);

  // An input gets no blur event when it unmounts.
  useLayoutEffect(() => commitNote, []);

  return (
    <input
      ref={input}
      className="note"
      aria-label="Note"
      placeholder="Add a note (N)"
      maxLength={2000}
      value={draft ?? savedNote}
      onChange={({ target }) => {
        setDraft(target.value);
        typeNote(item, target.value);
      }}
      onKeyDown={handleInputExitKey}
      onBlur={() => {
        commitNote();
        setDraft(undefined);
      }}
    />
  );
}

/** Colours items by label. Predicted classes are used only on the Train screen, so that they do not bias labeling. */
function useItemColors(): (item: number) => string | undefined {
  const labels = useSession((session) => session.labels);
  const result = useSession((session) => (session.place.screen === 'train' ? session.result : undefined));
  return useMemo(() => {
    const predictedClasses = result ? resolveResultClasses(result, labels.classes) : [];
    return (item) =>
      (labels.classes[labels.classOf[item]] ?? predictedClasses[result?.prediction.classOf[item] ?? -1])?.color;
  }, [labels, result]);
}

interface Props {
  item: number;
  color?: string;
  /** Another series, drawn behind this one. */
  beside?: number;
  /** Hides all classes, including those of neighbouring items in the recording. */
  blind?: boolean;
  children?: ReactNode;
}

export function FocusPanel({ item, color, beside, blind, children }: Props) {
  const { series, recordings } = getSignals();
  const recordingIndex = recordings ? findContainingRecording(recordings, series, item) : -1;
  const getItemColor = useItemColors();
  useEffect(() => stopSound, []);
  usePrefetch(item);
  const id = series.ids[item];
  const selectedCount = useSession(({ selection }) => selection.size);
  const annotatorNotes = useSession(({ labels }) => labels.readers.notes.get(item));
  return (
    <section className="focus" aria-label="Focused series">
      <div className="row">
        <h2 className="clipped" title={id}>
          <span className="muted">{series.features ? 'Item' : 'Series'}</span>{' '}
          <span data-testid="focused-id">{id}</span>
        </h2>
        <PlayButton series={series} item={item} />
        <div className="row grow">{children}</div>
        {selectedCount > 0 && (
          <span className="badge accent">Keys label the {formatCount(selectedCount)} selected</span>
        )}
        <NoteInput key={item} item={item} />
      </div>
      <ItemDetails series={series} item={item} />
      {!blind && annotatorNotes && <p className="small reader-notes">{annotatorNotes.join(' · ')}</p>}
      <div className="plots">
        <ItemChart series={series} item={item} color={color} beside={beside} label={`Plot of series ${id}`} />
        {series.kind === 'sound' && <Spectrogram series={series} item={item} />}
        {recordings && recordingIndex >= 0 && (
          <RecordingChart
            recordings={recordings}
            source={recordingIndex}
            items={series}
            colorOf={blind ? undefined : getItemColor}
            focus={item}
          />
        )}
      </div>
    </section>
  );
}
