import { InputError } from '../../../common/errors.ts';
import { listZipEntries } from '../../archives.ts';
import { createDataView, decodeNumbers, isNumberType, readAscii } from '../../binary.ts';
import type { FormatReader } from '../../format.ts';
import { checkDeclaredSize, checkLimit } from '../../limits.ts';
import { type ByteSource, readByteRange, toByteSource } from '../../source.ts';
import { decodeText } from '../../text/decode.ts';
import { type StoredArray, viewArrayRecording } from './array-views.ts';
import { readExportedSet } from './exported-set.ts';
import { decodeValues } from './number-array.ts';
import { readVariables, type Variable } from './variables.ts';

const UNSUPPORTED_TYPE_REASONS: Record<string, string> = {
  O: 'holds Python objects. Save an array of floats, padded with NaN where lengths differ',
  c: 'holds complex numbers. Save their real part or their size',
};

function decodeStrings(
  bytes: Uint8Array,
  count: number,
  size: number,
  isUtf32: boolean,
  littleEndian: boolean,
): string[] {
  return Array.from({ length: count }, (_, index) => {
    const itemBytes = bytes.subarray(index * size, (index + 1) * size);
    const text = isUtf32
      ? Array.from(decodeNumbers(itemBytes, 'u4', littleEndian), (code) =>
          String.fromCodePoint(Math.min(code, 0x10ffff)),
        ).join('')
      : decodeText(itemBytes);
    return text.split('\0')[0];
  });
}

const MAX_HEADER_BYTES = 65_536;

interface NpyHeader extends Omit<StoredArray, 'type'> {
  /** As NumPy spells it. Text starts with `U` or `S`. */
  readonly type: string;
  readonly count: number;
  readonly itemBytes: number;
}

function parseHeader(file: ByteSource): NpyHeader | { unreadable: string } {
  const bytes = readByteRange(file, 0, 12);
  if (bytes.length < 12 || readAscii(bytes, 0, 6) !== '\x93NUMPY')
    throw new InputError('This is not a NumPy array, or it is damaged.');
  const [start, length] =
    bytes[6] === 1 ? [10, createDataView(bytes).getUint16(8, true)] : [12, createDataView(bytes).getUint32(8, true)];
  checkDeclaredSize('itself', length, file.size - start);
  const header = decodeText(readByteRange(file, start, start + Math.min(length, MAX_HEADER_BYTES)));
  if (/'descr':\s*\[/.test(header)) return { unreadable: 'is a record array. Save its columns as one array of floats' };
  const [, order, kind, digits] = /'descr':\s*'([<>|=])([a-zA-Z])(\d*)[^']*'/.exec(header) ?? [];
  const [, columnMajor] = /'fortran_order':\s*(True|False)/.exec(header) ?? [];
  const [, sizes] = /'shape':\s*\(([\d\s,L]*)\)/.exec(header) ?? [];
  if (!kind || !columnMajor || sizes === undefined) throw new InputError('The header of this NumPy array is damaged.');
  const shape = sizes.match(/\d+/g)?.map(Number) ?? [];
  const count = shape.reduce((a, b) => a * b, 1);
  const type = kind === 'b' ? 'u1' : kind + digits;
  const isText = (kind === 'U' || kind === 'S') && Number(digits) > 0;
  if (!isText && !isNumberType(type))
    return { unreadable: UNSUPPORTED_TYPE_REASONS[kind] ?? `has the type ${type}. Save it as float64` };
  const [itemBytes, byteOffset] = [Number(digits) * (kind === 'U' ? 4 : 1), start + length];
  checkDeclaredSize('the array', count * itemBytes, file.size - byteOffset);
  return {
    shape,
    columnMajor: columnMajor === 'True',
    type,
    littleEndian: order !== '>',
    byteOffset,
    count,
    itemBytes,
  };
}

function readNpy(name: string, file: ByteSource): Variable {
  const header = parseHeader(file);
  if ('unreadable' in header) return { name, ...header };
  const { shape, columnMajor, type, littleEndian, byteOffset, count, itemBytes } = header;
  checkLimit(isNumberType(type) ? 'values' : 'series', count);
  const data = readByteRange(file, byteOffset, byteOffset + count * itemBytes);
  if (!isNumberType(type)) return { name, texts: decodeStrings(data, count, itemBytes, type[0] === 'U', littleEndian) };
  return { name, array: { shape, columnMajor, ...decodeValues(data, type, littleEndian) } };
}

export const readNumpy: FormatReader = async (file, context) => {
  const variables: Variable[] = [];
  if (readAscii(readByteRange(file, 0, 2), 0, 2) === 'PK') {
    for (const { name, unpack } of await listZipEntries(file, { bytes: 0 }))
      variables.push(readNpy(name.replace(/\.npy$/, ''), toByteSource({ name, bytes: await unpack() })));
  } else {
    const header = parseHeader(file);
    const recording =
      'type' in header &&
      isNumberType(header.type) &&
      (await viewArrayRecording(file, { ...header, type: header.type }, context));
    if (recording) return recording;
    variables.push(readNpy('', file));
  }
  return readExportedSet(variables, context.options) ?? readVariables(file.name, variables, context);
};
