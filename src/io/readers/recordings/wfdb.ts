import { InputError } from '../../../common/errors.ts';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { type ByteChunk, createByteStore, runRequests } from '../../../data/samples/byte-store.ts';
import {
  type ChannelLayout,
  createContiguousLayout,
  requestNativeSamples,
} from '../../../data/samples/channel-layout.ts';
import { BYTES_PER_SAMPLE } from '../../../data/samples/sample-encoding.ts';
import { NO_CLASS } from '../../../methods/segmentation/segment.ts';
import type { FormatReader } from '../../format.ts';
import { checkDeclaredSize, checkLimit } from '../../limits.ts';
import { type MemoryBudget, openSampleStore } from '../../memory-budget.ts';
import { quoteExcerpt } from '../../messages.ts';
import { type ByteSource, getBaseName, readByteRange, removeExtension, spillBytes } from '../../source.ts';
import { checkDecodedText, readTextLines } from '../../text/decode.ts';
import { parseDate, splitTimestamp } from '../../text/times.ts';
import { type FileChannel, viewRecording } from './recording.ts';
import { EXEMPLAR_ANNOTATOR, readAnnotations } from './wfdb-annotations.ts';

/** The extensions of annotation files, the reference one first. */
const ANNOTATORS = ['atr', 'ann', 'qrs', 'ecg', 'ari', EXEMPLAR_ANNOTATOR];
const LINE_FEED = 10;
const DEFAULTS = { rate: 250, gain: 200, unit: 'mV' };

const BLOCK_LENGTH = 2 ** 18;

const FORMATS: Record<string, Pick<ChannelLayout, 'encoding' | 'isBigEndian' | 'zero'>> = {
  16: { encoding: 'i2' },
  24: { encoding: 'i3' },
  32: { encoding: 'i4' },
  61: { encoding: 'i2', isBigEndian: true },
  80: { encoding: 'u1', zero: 128 },
  160: { encoding: 'u2', zero: 32_768 },
  212: { encoding: '212' },
};

const createHeaderError = (text: string, line: number) =>
  new InputError(`Line ${line} of this WFDB header cannot be understood: ${quoteExcerpt(text)}.`);

function parseSignal([text, line]: [string, number]) {
  const [fileName, storage = '', scale = '0', , zero = '0', , checksum, , ...description] = text.split(/\s+/);
  const [, format, perFrame = '1', skew = '0', offset = '0'] =
    /^(\d+)(?:x([1-9]\d*))?(?::(\d+))?(?:\+(\d+))?$/.exec(storage) ?? [];
  const [, gain, baseline = zero, unit = DEFAULTS.unit] = /^([-+.\deE]+)(?:\((-?\d+)\))?(?:\/(.*))?$/.exec(scale) ?? [];
  if (!format || !Number.isFinite(Number(gain) + Number(baseline))) throw createHeaderError(text, line);
  if (!FORMATS[format])
    throw new InputError(
      `WFDB format ${format} cannot be read. Convert the record to format 16, with xform or wfdb.wrsamp.`,
    );
  return {
    fileName,
    format: FORMATS[format],
    perFrame: Number(perFrame),
    skew: Number(skew),
    offset: Number(offset),
    gain: Number(gain) || DEFAULTS.gain,
    baseline: Number(baseline),
    checksum: Number(checksum),
    unit: checkDecodedText(unit, line),
    name: checkDecodedText(description.join(' '), line),
  };
}

type Signal = ReturnType<typeof parseSignal>;

/** Yields `layout.length` samples from sample `shift` on, with NaN for those past the end. */
function* iterateBlocks(layout: ChannelLayout, shift = 0): Generator<Float64Array> {
  for (let start = 0; start < layout.length; start += BLOCK_LENGTH) {
    const block = new Float64Array(Math.min(BLOCK_LENGTH, layout.length - start)).fill(Number.NaN);
    const storedCount = Math.max(0, layout.length - start - shift);
    runRequests(requestNativeSamples(layout, start + shift, block.subarray(0, storedCount)));
    yield block;
  }
}

function matchesChecksum(layout: ChannelLayout, checksum: number): boolean {
  let total = 0;
  for (const block of iterateBlocks(layout))
    for (let index = 0; index < block.length; index++) total = (total + block[index]) | 0;
  return ((total - checksum) & 0xffff) === 0;
}

/** A skewed signal ends in gaps that its file does not hold, so it is copied. */
function copySkewedSignal(file: ByteSource, layout: ChannelLayout, shift: number): ChannelLayout {
  const chunks: ByteChunk[] = Array.from(iterateBlocks(layout, shift), ({ buffer }) =>
    spillBytes(file, new Uint8Array(buffer)),
  );
  return createContiguousLayout(createByteStore(chunks), 'f8', 0, layout.length);
}

/** Describes the signals that are interleaved in one file. */
function describeSignals(
  file: ByteSource,
  signals: Signal[],
  { rate, declaredFrameCount }: { rate: number; declaredFrameCount: number },
  memoryBudget: MemoryBudget | undefined,
  notes: string[],
): (FileChannel & { frameCount: number })[] {
  const [{ format, offset }] = signals;
  const { encoding, zero = 0 } = format;
  const frameSize = signals.reduce((total, { perFrame }) => total + perFrame, 0);
  const frameBytes = frameSize * BYTES_PER_SAMPLE[encoding];
  const frameCount = declaredFrameCount || Math.max(0, Math.floor((file.size - offset) / frameBytes));
  checkDeclaredSize(getBaseName(file.name), Math.ceil(frameCount * frameBytes), file.size - offset);
  const store = openSampleStore(file, memoryBudget);
  // A checksum covers every sample, so it is verified only if the file is in memory.
  const shouldVerify = declaredFrameCount > 0 && store.chunks[0] instanceof Uint8Array;
  // The minimum value of each format marks a missing sample.
  const gapValue = zero - 2 ** (8 * BYTES_PER_SAMPLE[encoding] - 1);
  let nextIndexInRecord = 0;
  return signals.map(({ name, unit, perFrame, skew, gain, baseline, checksum }) => {
    const digital: ChannelLayout = {
      ...format,
      store,
      byteOffset: offset,
      recordLength: frameSize,
      indexInRecord: nextIndexInRecord,
      samplesPerRecord: perFrame,
      length: frameCount * perFrame,
    };
    nextIndexInRecord += perFrame;
    const createLayout = () => {
      const physical = { ...digital, zero: zero + baseline, divisor: gain, gapValue };
      if (skew) return copySkewedSignal(file, physical, skew * perFrame);
      if (shouldVerify && checksum && !matchesChecksum(digital, checksum))
        notes.push(
          `The samples of ${quoteExcerpt(name)} do not add up to the header’s checksum, so the file has been changed or damaged.`,
        );
      return physical;
    };
    return { name, unit, rate: rate * perFrame, frameCount, createLayout };
  });
}

/** A header, with the signal files that it names and the annotations beside it. */
export const readWfdb: FormatReader = (file, context) => {
  context.preview.hasText = true;
  const lines = [...readTextLines(file, context.options.encoding, () => {})].filter(([text]) => !text.startsWith('#'));
  const [text, line] = lines[0] ?? ['', 1];
  const [record, count, frequency = `${DEFAULTS.rate}`, length = '0', clock = '', date = ''] = text.split(/\s+/);
  if (record.includes('/'))
    throw new InputError('This WFDB record is made of segments. Choose the segments’ own .hea files.');
  const rate = Number(frequency.split('/')[0]);
  if (!/^\d+$/.test(count) || !/^\d+$/.test(length) || !(rate > 0 && rate < Infinity))
    throw createHeaderError(text, line);
  checkLimit('channels', Number(count));
  if (lines.length <= Number(count) || count === '0')
    throw new InputError(`This WFDB header announces ${count} signals, and describes ${lines.length - 1}.`);
  // Fields that are left out have defaults, so a header that ends too soon would give wrong values.
  if (readByteRange(file, file.size - 1)[0] !== LINE_FEED && lines[Number(count)][0].split(/\s+/).length < 8)
    throw new InputError('This WFDB header seems cut short. If it is whole, end it with a line break.');
  const signals = lines.slice(1, Number(count) + 1).map(parseSignal);
  const notes: string[] = [];
  const channels = [...new Set(signals.map(({ fileName }) => fileName))].flatMap((name) => {
    const data = name === getBaseName(name) ? file.beside?.(name) : undefined;
    if (!data)
      throw new InputError(
        `Its samples are in ${quoteExcerpt(name)}, which is not beside it. Choose all of the record’s files together.`,
      );
    return describeSignals(
      data,
      signals.filter(({ fileName }) => fileName === name),
      { rate, declaredFrameCount: Number(length) },
      context.memoryBudget,
      notes,
    );
  });
  if (channels.some(({ frameCount }) => frameCount !== channels[0].frameCount))
    throw new InputError('The signal files of this record differ in length.');

  const stem = removeExtension(getBaseName(file.name));
  const annotations = ANNOTATORS.map((extension) => `${stem}.${extension}`)
    .filter((name) => !signals.some(({ fileName }) => fileName === name))
    .map((name) => file.beside?.(name))
    .find(Boolean);
  const day = parseDate(date, 'dmy');
  const contents = viewRecording(file.name, channels, context, (maxRate) => ({
    ...(day !== undefined && { time: day + (splitTimestamp(clock)?.seconds ?? 0), dated: 'local' }),
    marks:
      annotations &&
      readAnnotations(
        readByteRange(annotations),
        (tickRate = rate) => maxRate / tickRate,
        annotations.name.toLowerCase().endsWith(`.${EXEMPLAR_ANNOTATOR}`),
      ),
  }));
  const predictionCount = contents.series.facts?.marks?.[0]?.filter(({ className }) => className === NO_CLASS).length;
  if (predictionCount)
    notes.push(
      `In its .${EXEMPLAR_ANNOTATOR} file, ${formatCountWithNoun(predictionCount, 'beat is a model’s prediction and gives', 'beats are a model’s predictions and give')} no class.`,
    );
  return { ...contents, notes: [...contents.notes, ...notes] };
};
