import { InputError } from '../../../common/errors.ts';
import type { SampleEncoding } from '../../../data/samples/sample-encoding.ts';
import { createDataView, decodeNumbers, isNumberType, readAscii } from '../../binary.ts';
import type { FormatReader } from '../../format.ts';
import { openSampleStore } from '../../memory-budget.ts';
import { type ByteSource, readByteRange } from '../../source.ts';
import { viewSound } from './sound.ts';

const CODE = { integers: 1, floats: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe };
const COMPANDED_ENCODINGS: Record<number, SampleEncoding> = { [CODE.aLaw]: 'a-law', [CODE.muLaw]: 'mu-law' };
const UNKNOWN_SIZE = 0xffffffff;
/** Covers every field that is read from a `fmt ` or `ds64` chunk. */
const MAX_FIELD_BYTES = 28;
const HEADER_BLOCK_BYTES = 4096;

/** Reads small ranges in ascending order, with one read of the file for all that lie in the same block. */
function createHeaderReader(file: ByteSource): (start: number, length: number) => Uint8Array {
  let [blockStart, block] = [0, readByteRange(file, 0, HEADER_BLOCK_BYTES)];
  return (start, length) => {
    if (start + length > blockStart + HEADER_BLOCK_BYTES)
      [blockStart, block] = [start, readByteRange(file, start, start + HEADER_BLOCK_BYTES)];
    return block.subarray(start - blockStart, start - blockStart + length);
  };
}

function resolveDataSize(declaredSize: number, availableBytes: number, nextTag: string): number {
  // A recorder that loses power never goes back to fill in the size.
  if (declaredSize === UNKNOWN_SIZE || (declaredSize === 0 && !/^[\w ]{4}$/.test(nextTag))) return availableBytes;
  // Some writers let the 32-bit size overflow.
  return declaredSize + 2 ** 32 * Math.max(0, Math.floor((availableBytes - declaredSize) / 2 ** 32));
}

function findChunks(file: ByteSource) {
  const readHeader = createHeaderReader(file);
  const signature = readAscii(readHeader(0, 12), 0, 12);
  if (!/^(RIFF|RIFX|RF64)....WAVE$/s.test(signature)) throw new InputError('This is not a WAV file, or it is damaged.');
  const littleEndian = !signature.startsWith('RIFX');
  let format: Uint8Array | undefined;
  let data: { start: number; size: number } | undefined;
  let rf64DataSize: number | undefined;
  for (let start = 20; start <= file.size && !(data && format); ) {
    const bytes = readHeader(start - 8, 8 + MAX_FIELD_BYTES);
    const tag = readAscii(bytes, 0, 4);
    let size = createDataView(bytes).getUint32(4, littleEndian);
    const fields = bytes.subarray(8, 8 + size);
    if (tag === 'fmt ') format = fields;
    if (tag === 'ds64') rf64DataSize = decodeNumbers(fields, 'u8')[1];
    if (tag === 'data') {
      // The size in `ds64` is 0 until the recorder stops.
      size = rf64DataSize || resolveDataSize(size, file.size - start, readAscii(bytes, 8, 4));
      data = { start, size };
    }
    start += 8 + size + (size % 2);
  }
  if (!format || format.length < 16 || !data)
    throw new InputError('This WAV file is cut short or damaged: its samples cannot be found.');
  return { format, data, littleEndian };
}

export const readWav: FormatReader = (file, context) => {
  const { format, data, littleEndian } = findChunks(file);
  const readFormatField = (offset: number) => createDataView(format).getUint16(offset, littleEndian);
  const code =
    readFormatField(0) === CODE.extensible && format.length >= 28
      ? createDataView(format).getUint32(24, littleEndian) & 0xffff
      : readFormatField(0);
  const [channelCount, rate, frameBytes, bits] = [
    readFormatField(2),
    createDataView(format).getUint32(4, littleEndian),
    readFormatField(12),
    readFormatField(14),
  ];
  const compandedEncoding: SampleEncoding | undefined = COMPANDED_ENCODINGS[code];
  if (!compandedEncoding && code !== CODE.integers && code !== CODE.floats)
    throw new InputError(`This WAV file is compressed (encoding ${code}). Save it as uncompressed PCM.`);
  const size = frameBytes / channelCount;
  const type = `${code === CODE.floats ? 'f' : size === 1 ? 'u' : 'i'}${size}`;
  if (!isNumberType(type) || !rate || bits > 8 * size || (compandedEncoding && size > 1))
    throw new InputError('The header of this WAV file is damaged.');
  const dataBytes = Math.min(data.size, file.size - data.start);
  const encoding = compandedEncoding ?? type;
  const sound = {
    store: openSampleStore(file, context.memoryBudget),
    encoding,
    isBigEndian: !littleEndian,
    byteOffset: data.start,
    length: Math.floor(dataBytes / frameBytes),
    zero: encoding === 'u1' ? 128 : 0,
    gain: code === CODE.floats ? 1 : 2 ** (1 - (compandedEncoding ? 16 : 8 * size)),
    channelCount,
    rate,
  };
  const notes =
    dataBytes < data.size ? ['The header declares more samples than there are. Those that are there were read.'] : [];
  return viewSound(file, sound, context, notes);
};
