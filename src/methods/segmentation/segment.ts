import type { Progress } from '../../common/parallel.ts';
import type { Mark, SeriesMetadata } from '../../data/series/metadata.ts';
import type { SeriesSet } from '../../data/series/series-set.ts';
import type { SampleReader } from './blocks.ts';

/** A range of a recording that becomes an item. Samples outside the recording are gaps in the item. */
export interface RecordingSegment extends Pick<SeriesMetadata, 'anchor' | 'before' | 'after' | 'usual'> {
  readonly start: number;
  readonly end: number;
  /** From the file's annotations. */
  readonly label?: string;
}

/** One recording, with the segmentation options converted to its samples. */
export interface SegmentationInput extends SeriesMetadata, SampleReader, Pick<SeriesSet, 'kind'> {
  readonly window?: number;
  readonly step?: number;
  readonly threshold?: number;
  readonly progress: Progress;
}

/** The `className` of an annotation that gives its span and no class, because it is a model's prediction. */
export const NO_CLASS = '';

export function getMarkClass({ className, text }: Mark): string | undefined {
  return (className ?? text) || undefined;
}

export function createSegmentAround(anchor: number, length: number, fractionBefore = 0.5): RecordingSegment {
  const start = anchor - Math.round(length * fractionBefore);
  return { start, end: start + length, anchor };
}
