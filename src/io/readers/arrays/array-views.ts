import { InputError } from '../../../common/errors.ts';
import { type ByteStore, runRequests } from '../../../data/samples/byte-store.ts';
import { type ChannelLayout, requestNativeSamples } from '../../../data/samples/channel-layout.ts';
import { BYTES_PER_SAMPLE } from '../../../data/samples/sample-encoding.ts';
import type { NumberType } from '../../binary.ts';
import type { FileContents, ReadContext } from '../../format.ts';
import { checkLimit, LIMITS } from '../../limits.ts';
import { openSampleStore } from '../../memory-budget.ts';
import { AmbiguousInputError, catchInputError } from '../../messages.ts';
import { type ByteSource, createSourceStore } from '../../source.ts';
import { viewLayouts } from '../recordings/recording.ts';
import type { NumberArray } from './number-array.ts';
import { getAxes, readVariables } from './variables.ts';

/** Smaller arrays are decoded whole. */
const MIN_VIEWED_VALUE_COUNT = 2 ** 20;
/** More than the table reader looks at to detect a layout. */
const HEAD_ROW_COUNT = 1000;
const BLOCK_LENGTH = 2 ** 12;

/** An uncompressed array in a file. */
export interface StoredArray extends Pick<NumberArray, 'shape' | 'columnMajor'> {
  readonly type: NumberType;
  readonly littleEndian: boolean;
  readonly byteOffset: number;
}

function readSamples(layout: ChannelLayout, start: number, target: Float64Array): Float64Array {
  runRequests(requestNativeSamples(layout, start, target));
  return target;
}

/** Trailing NaNs in all channels are padding. */
function findUnpaddedLength(layouts: readonly ChannelLayout[]): number {
  for (let end = layouts[0].length; end > 0; end -= BLOCK_LENGTH) {
    const start = Math.max(0, end - BLOCK_LENGTH);
    const findLastValue = (layout: ChannelLayout) =>
      readSamples(layout, start, new Float64Array(end - start)).findLastIndex((value) => !Number.isNaN(value));
    const lastIndex = Math.max(...layouts.map(findLastValue));
    if (lastIndex >= 0) return start + lastIndex + 1;
  }
  throw new InputError('There are only gaps, and no values.');
}

/** Reads the first rows as a table. Undefined unless they are one recording with a channel for every column. */
async function readHead(fileName: string, columns: readonly ChannelLayout[], context: ReadContext) {
  const values = new Float64Array(HEAD_ROW_COUNT * columns.length);
  const getColumn = (index: number) => values.subarray(index * HEAD_ROW_COUNT, (index + 1) * HEAD_ROW_COUNT);
  for (const [index, layout] of columns.entries()) readSamples(layout, 0, getColumn(index));
  const array = { shape: [HEAD_ROW_COUNT, columns.length], columnMajor: true, values };
  const head = await catchInputError(() =>
    readVariables(fileName, [{ name: '', array }], { ...context, progress() {} }),
  );
  if (head instanceof AmbiguousInputError) throw head;
  if (head instanceof InputError || context.options.skipLines) return undefined;
  const isPlainRecording = head.series.ids.length === 1 && head.series.channels === columns.length;
  // A note on a column without values must hold for all rows.
  return isPlainRecording && !columns.some((_, index) => getColumn(index).every(Number.isNaN)) ? head : undefined;
}

/** Views a large array that is one recording, without a column of times, ids or classes. Undefined for any other. */
export async function viewArrayRecording(
  file: ByteSource,
  array: StoredArray,
  context: ReadContext,
): Promise<FileContents | undefined> {
  const axes = getAxes(array);
  if (axes.length > 2 || axes.reduce((count, { size }) => count * size, 1) < MIN_VIEWED_VALUE_COUNT) return undefined;
  const isWide = axes.length === 2 && axes[0].size < axes[1].size;
  const [timeAxis, channelAxis = { size: 1, step: 0 }] = isWide ? axes.toReversed() : axes;
  const isTable = axes.length === 2 && !isWide;
  if (isWide ? context.options.layout !== 'recording' : channelAxis.size > LIMITS.channels) return undefined;
  checkLimit('channels', channelAxis.size);
  const isInterleaved = timeAxis.step > 1;
  const createLayouts = (store: ByteStore) =>
    Array.from(
      { length: channelAxis.size },
      (_, channel): ChannelLayout => ({
        store,
        encoding: array.type,
        isBigEndian: !array.littleEndian,
        byteOffset: array.byteOffset + (isInterleaved ? 0 : channel * channelAxis.step * BYTES_PER_SAMPLE[array.type]),
        recordLength: timeAxis.step,
        indexInRecord: isInterleaved ? channel : 0,
        samplesPerRecord: 1,
        length: timeAxis.size,
      }),
    );
  const head = isTable ? await readHead(file.name, createLayouts(createSourceStore(file)), context) : undefined;
  if (isTable && !head) return undefined;
  const layouts = createLayouts(openSampleStore(file, context.memoryBudget));
  // An empty row of a table is a missing sample.
  const series = viewLayouts(file.name, isTable ? timeAxis.size : findUnpaddedLength(layouts), layouts);
  return { series: { ...series, named: head?.series.named }, notes: head?.notes ?? [] };
}
