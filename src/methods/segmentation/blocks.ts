import type { Progress } from '../../common/parallel.ts';
import { interpolateGaps } from '../../numerics/signal/resampling.ts';

/** A recording that is read by range. */
export interface SampleReader {
  /** In samples. */
  readonly length: number;
  readonly channelCount: number;
  /** Do not write to the result. */
  readRange(channel: number, start: number, end: number): Float64Array;
  /** The length of a block's core, in samples. The default depends on the recording's size. */
  readonly coreLength?: number;
}

/** A range to read. The cores tile the recording, and the margins around them absorb the edge effects of filters. */
export interface Block {
  readonly start: number;
  readonly end: number;
  readonly coreStart: number;
  readonly coreEnd: number;
}

/** A recording within both limits is one block, and is filtered once. That is 3.5 minutes at 48 kHz, or 7.7 hours at 360 Hz. */
const MAX_SINGLE_BLOCK_SIZE = { samples: 10_000_000, values: 30_000_000 };
/** Short blocks stay in the processor's cache. */
const MIN_CORE_LENGTH = 2 ** 17;
const MIN_CORE_TO_MARGIN_RATIO = 8;
const GAP_SCAN_LENGTH = 2 ** 16;

/** Every bound but the recording's end is a multiple of `alignment`, which must divide `marginLength`. */
export function splitIntoBlocks(reader: SampleReader, marginLength: number, alignment = 1): Block[] {
  const { length, channelCount } = reader;
  const isSmall = length <= MAX_SINGLE_BLOCK_SIZE.samples && length * channelCount <= MAX_SINGLE_BLOCK_SIZE.values;
  const unalignedLength =
    reader.coreLength ?? (isSmall ? length : Math.max(MIN_CORE_LENGTH, MIN_CORE_TO_MARGIN_RATIO * marginLength));
  const coreLength = alignment * Math.ceil(unalignedLength / alignment);
  return Array.from({ length: Math.ceil(length / coreLength) }, (_, index) => {
    const [coreStart, coreEnd] = [index * coreLength, Math.min(length, (index + 1) * coreLength)];
    const [start, end] = [Math.max(0, coreStart - marginLength), Math.min(length, coreEnd + marginLength)];
    return { start, end, coreStart, coreEnd };
  });
}

/** For a result that several passes need: a single block's is computed once, and those of several blocks are not kept. */
export function cacheSingleBlock<Result>(blocks: readonly Block[], compute: (block: Block) => Result) {
  if (blocks.length > 1) return compute;
  const result = compute(blocks[0]);
  return () => result;
}

/** Yields the blocks, and reports `progress` after each. */
export function* iterateBlocks(blocks: readonly Block[], progress: Progress): Generator<Block> {
  for (const [index, block] of blocks.entries()) {
    yield block;
    progress((index + 1) / blocks.length);
  }
}

/** `value` is undefined, and `index` is outside the recording, where the gap reaches its end. */
interface GapBound {
  readonly index: number;
  readonly value?: number;
}

function findGapBound(reader: SampleReader, channel: number, gapIndex: number, direction: 1 | -1): GapBound {
  for (let index = gapIndex; index >= 0 && index < reader.length; index += direction * GAP_SCAN_LENGTH) {
    const start = direction > 0 ? index : Math.max(0, index + 1 - GAP_SCAN_LENGTH);
    const end = direction > 0 ? Math.min(reader.length, index + GAP_SCAN_LENGTH) : index + 1;
    const values = reader.readRange(channel, start, end);
    const offset = values[direction > 0 ? 'findIndex' : 'findLastIndex']((value) => !Number.isNaN(value));
    if (offset >= 0) return { index: start + offset, value: values[offset] };
  }
  return { index: direction > 0 ? reader.length : -1 };
}

/** Returns a function that reads a block, with `values` as `interpolateGaps` gives them for the whole channel. */
export function createChannelReader(reader: SampleReader, channel: number) {
  // A gap may span many blocks, and is scanned once.
  let gap: [before: GapBound, after: GapBound] | undefined;
  return ({ start, end }: Block): { withGaps: Float64Array; values: Float64Array } => {
    const withGaps = reader.readRange(channel, start, end);
    const values = interpolateGaps(withGaps);
    for (const edge of [start, end - 1]) {
      if (end - start === reader.length || !Number.isNaN(withGaps[edge - start])) continue;
      if (!gap || edge <= gap[0].index || edge >= gap[1].index)
        gap = [findGapBound(reader, channel, edge, -1), findGapBound(reader, channel, edge, 1)];
      const [before, after] = gap;
      const startValue = before.value ?? after.value ?? 0;
      const rise = (after.value ?? startValue) - startValue;
      for (let index = Math.max(start, before.index + 1); index < Math.min(end, after.index); index++)
        values[index - start] = startValue + (rise * (index - before.index)) / (after.index - before.index);
    }
    return { withGaps, values };
  };
}
