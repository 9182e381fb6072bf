import { formatCountWithNoun } from '../../../common/text-format.ts';
import type { ChannelLayout } from '../../../data/samples/channel-layout.ts';
import type { Mark } from '../../../data/series/metadata.ts';
import { NO_CLASS } from '../../../methods/segmentation/segment.ts';
import type { FileContents, ReadContext } from '../../format.ts';
import { checkLimit } from '../../limits.ts';
import { type ByteSource, getBaseName, type SoundAnnotation } from '../../source.ts';
import { parseTimeFromFileName } from '../../text/times.ts';
import { viewRecording } from './recording.ts';

/** Interleaved samples. `zero` and `gain` scale them to ±1, so that clips of any depth go together. */
export interface InterleavedSound
  extends Pick<ChannelLayout, 'store' | 'encoding' | 'isBigEndian' | 'byteOffset' | 'length' | 'zero' | 'gain'> {
  readonly channelCount: number;
  readonly rate: number;
}

function createMark({ startSeconds, endSeconds, text, isPrediction }: SoundAnnotation, rate: number): Mark {
  const start = Math.round(startSeconds * rate);
  return { start, length: Math.round(endSeconds * rate) - start, text, ...(isPrediction && { className: NO_CLASS }) };
}

/** Views a sound of any format, with the annotations of its sidecars and the start time in its name. */
export function viewSound(
  file: ByteSource,
  { channelCount, rate, ...layout }: InterleavedSound,
  context: ReadContext,
  formatNotes: readonly string[],
): FileContents {
  checkLimit('channels', channelCount);
  const channels = Array.from({ length: channelCount }, (_, indexInRecord) => ({
    name: '',
    rate,
    createLayout: () => ({ ...layout, recordLength: channelCount, indexInRecord, samplesPerRecord: 1 }),
  }));
  const time = parseTimeFromFileName(getBaseName(file.name));
  const marks = file.annotations?.map((annotation) => createMark(annotation, rate)).sort((a, b) => a.start - b.start);
  const { series } = viewRecording(file.name, channels, context, () => ({
    ...(time && { time, dated: 'local' }),
    marks,
  }));
  const notes = [...formatNotes];
  const outsideCount = marks?.filter(({ start }) => start >= layout.length).length;
  if (outsideCount)
    notes.push(`Left out ${formatCountWithNoun(outsideCount, 'annotation')} after the end of the sound.`);
  return { series: { ...series, kind: 'sound' }, notes };
}
