import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { createSampleTimes, type SeriesMetadata } from '../../../data/series/metadata.ts';
import { readAscii } from '../../binary.ts';
import type { FormatReader } from '../../format.ts';
import { checkDeclaredSize } from '../../limits.ts';
import { openSampleStore } from '../../memory-budget.ts';
import { quoteExcerpt } from '../../messages.ts';
import { type ByteSource, readByteRange } from '../../source.ts';
import { checkDecodedText, decodeText } from '../../text/decode.ts';
import { parseDate, splitTimestamp } from '../../text/times.ts';
import { type FileChannel, viewRecording } from './recording.ts';

const HEADER_BLOCK_BYTES = 256;
const SCAN_BLOCK_BYTES = 2 ** 21;
/** Each signal field's offset and width. A field's values for all signals are contiguous. */
const FIELDS = {
  label: [0, 16],
  unit: [96, 8],
  physicalMinimum: [104, 8],
  physicalMaximum: [112, 8],
  digitalMinimum: [120, 8],
  digitalMaximum: [128, 8],
  samples: [216, 8],
} as const;

function parseHeaderNumber(text: string, fieldName: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text.replace(',', '.'));
  if (Number.isFinite(value)) return value;
  throw new InputError(
    `This is not an EDF or BDF file, or its header is damaged: ${fieldName} reads ${quoteExcerpt(text.trim())}.`,
  );
}

function parseHeaderCount(text: string, fieldName: string): number {
  return parseHeaderNumber(/^\s*0*[1-9]\d*\s*$/.test(text) ? text : `${text}?`, fieldName);
}

interface Annotation {
  readonly onset: number;
  readonly duration: number;
  readonly texts: string[];
}

/** Each list is an onset, perhaps a duration, and texts. A record's first list gives the record's own start. */
function parseAnnotations(bytes: Uint8Array): Annotation[] {
  return decodeText(bytes.subarray(0, bytes.findLastIndex(Boolean) + 1))
    .split('\0')
    .filter(Boolean)
    .map((list) => {
      const [times, ...texts] = list.split('\x14');
      const [onset, duration = '0'] = times.split('\x15');
      return {
        onset: parseHeaderNumber(onset, 'an annotation’s time'),
        duration: parseHeaderNumber(duration || '0', 'an annotation’s length'),
        texts: texts.filter(Boolean),
      };
    });
}

interface RecordLayout {
  readonly headerBytes: number;
  readonly recordBytes: number;
  readonly recordCount: number;
  readonly duration: number;
}

/**
 * Reads the annotation signals, which lie at `ranges` within each record, a block of records at a time. Plain EDF has
 * none, and its records are contiguous, so only the first start is returned.
 */
function scanAnnotations(
  file: ByteSource,
  { headerBytes, recordBytes, recordCount, duration }: RecordLayout,
  ranges: readonly { offset: number; end: number }[],
  progress: Progress,
): { starts: Float64Array; annotations: Annotation[] } {
  const annotations: Annotation[] = [];
  if (ranges.length === 0) return { starts: new Float64Array(1), annotations };
  const starts = new Float64Array(recordCount);
  const blockRecordCount = Math.ceil(SCAN_BLOCK_BYTES / recordBytes);
  for (let firstRecord = 0; firstRecord < recordCount; firstRecord += blockRecordCount) {
    const endRecord = Math.min(recordCount, firstRecord + blockRecordCount);
    const block = readByteRange(file, headerBytes + firstRecord * recordBytes, headerBytes + endRecord * recordBytes);
    for (let record = firstRecord; record < endRecord; record++) {
      const recordStart = (record - firstRecord) * recordBytes;
      const lists = ranges.flatMap(({ offset, end }) =>
        parseAnnotations(block.subarray(recordStart + offset, recordStart + end)),
      );
      starts[record] = lists[0]?.onset ?? record * duration;
      for (const annotation of lists) if (annotation.texts.length) annotations.push(annotation);
    }
    progress(endRecord / recordCount);
  }
  return { starts, annotations };
}

/** `starts` has each record's time after the header's. In EDF+D there may be pauses between records. */
function computeTiming(
  starts: Float64Array,
  duration: number,
  annotations: Annotation[],
  origin: number | undefined,
  rate: number,
): SeriesMetadata {
  const samplesPerRecord = Math.round(duration * rate);
  const isDiscontinuous = starts.some((start, record) => Math.abs(start - starts[0] - record * duration) > 1 / rate);
  const getSampleIndex = (time: number) => {
    let [record, end] = [0, isDiscontinuous ? starts.length : 1];
    while (end - record > 1) {
      const middle = (record + end) >> 1;
      if (starts[middle] <= time) record = middle;
      else end = middle;
    }
    const offsetInRecord = Math.round((time - starts[record]) * rate);
    return record * samplesPerRecord + (isDiscontinuous ? Math.min(offsetInRecord, samplesPerRecord) : offsetInRecord);
  };
  const getSampleTime = (sampleIndex: number) =>
    (origin ?? 0) + starts[Math.floor(sampleIndex / samplesPerRecord)] + (sampleIndex % samplesPerRecord) / rate;
  const marks = annotations.flatMap(({ onset, duration: length, texts }) =>
    texts.map((text) => ({
      start: getSampleIndex(onset),
      length: getSampleIndex(onset + length) - getSampleIndex(onset),
      text: checkDecodedText(text, undefined, 'EDF+ requires UTF-8.'),
    })),
  );
  return {
    time: getSampleTime(0),
    dated: origin === undefined ? undefined : 'local',
    times: isDiscontinuous ? createSampleTimes(starts.length * samplesPerRecord, getSampleTime) : undefined,
    marks: marks.length ? marks.sort((a, b) => a.start - b.start) : undefined,
  };
}

function parseStartTime(bytes: Uint8Array): number | undefined {
  const [day, month, year] = readAscii(bytes, 168, 8).split(/\D/);
  const date = parseDate(`${day}.${month}.${(Number(year) < 85 ? 2000 : 1900) + Number(year)}`, 'dmy');
  const clock = splitTimestamp(readAscii(bytes, 176, 8).replace(/\D/g, ':'));
  return date === undefined || !clock ? undefined : date + clock.seconds;
}

/** EDF, EDF+, BDF and BDF+. */
export const readEdf: FormatReader = (file, context) => {
  const count = parseHeaderCount(
    readAscii(readByteRange(file, 252, HEADER_BLOCK_BYTES), 0, 4),
    'the number of signals',
  );
  const headerBytes = HEADER_BLOCK_BYTES * (count + 1);
  checkDeclaredSize('itself', headerBytes, file.size);
  const bytes = readByteRange(file, 0, headerBytes);
  const encoding = bytes[0] === 0xff ? 'i3' : 'i2';
  const size = Number(encoding[1]);
  context.preview.hasText = true;
  let recordBytes = 0;
  const signals = Array.from({ length: count }, (_, signal) => {
    // The standard asks for ASCII, and devices write µ in Latin-1.
    const readField = (name: keyof typeof FIELDS) => {
      const start = HEADER_BLOCK_BYTES + FIELDS[name][0] * count + signal * FIELDS[name][1];
      return decodeText(bytes.subarray(start, start + FIELDS[name][1]), context.options.encoding ?? 'windows-1252')
        .replaceAll('\0', ' ')
        .trim();
    };
    const samples = parseHeaderCount(readField('samples'), 'the samples in a record');
    recordBytes += samples * size;
    return {
      field: readField,
      samples,
      offset: recordBytes - samples * size,
      end: recordBytes,
      annotates: /^[EB]DF Annotations$/.test(readField('label')),
    };
  });
  const declaredRecordCount = parseHeaderNumber(readAscii(bytes, 236, 8), 'the number of records');
  const duration = parseHeaderNumber(readAscii(bytes, 244, 8), 'the length of a record');
  if (signals.every(({ annotates }) => annotates)) throw new InputError('It holds annotations only, and no signal.');
  if (!(duration > 0)) throw new InputError('The header is damaged: its records last no time.');
  // A recorder writes -1 until it stops.
  if (declaredRecordCount !== -1)
    checkDeclaredSize(
      formatCountWithNoun(declaredRecordCount, 'record'),
      declaredRecordCount * recordBytes,
      file.size - headerBytes,
    );
  const availableRecordCount = Math.floor((file.size - headerBytes) / recordBytes);
  const recordCount = declaredRecordCount === -1 ? availableRecordCount : Math.floor(declaredRecordCount);
  const store = openSampleStore(file, context.memoryBudget);
  const channels = signals
    .filter(({ annotates }) => !annotates)
    .map(
      ({ field: readField, samples, offset }): FileChannel => ({
        name: readField('label'),
        unit: readField('unit'),
        rate: samples / duration,
        createLayout() {
          const [physicalMin, physicalMax, digitalMin, digitalMax] = (
            ['physicalMinimum', 'physicalMaximum', 'digitalMinimum', 'digitalMaximum'] as const
          ).map((name) => parseHeaderNumber(readField(name), `the range of ${quoteExcerpt(readField('label'))}`));
          if (digitalMin === digitalMax)
            throw new InputError(
              `The header gives ${quoteExcerpt(readField('label'))} no range. Choose the other channels (--channels).`,
            );
          return {
            store,
            encoding,
            byteOffset: headerBytes,
            recordLength: recordBytes / size,
            indexInRecord: offset / size,
            samplesPerRecord: samples,
            length: samples * recordCount,
            zero: digitalMin,
            gain: (physicalMax - physicalMin) / (digitalMax - digitalMin),
            offset: physicalMin,
          };
        },
      }),
    );
  const contents = viewRecording(file.name, channels, context, (rate) => {
    const records = { headerBytes, recordBytes, recordCount, duration };
    const ranges = signals.filter(({ annotates }) => annotates);
    const { starts, annotations } = scanAnnotations(file, records, ranges, context.progress);
    return computeTiming(starts, duration, annotations, parseStartTime(bytes), rate);
  });
  if (availableRecordCount > recordCount)
    contents.notes.push(
      `Left out ${formatCountWithNoun(availableRecordCount - recordCount, 'record')} that the header does not count.`,
    );
  return contents;
};
