import { InputError } from '../../../common/errors.ts';
import { inflateBytes } from '../../archives.ts';
import { createDataView, type Numbers, type NumberType, readAscii } from '../../binary.ts';
import type { FormatReader } from '../../format.ts';
import { checkDeclaredSize, checkLimit } from '../../limits.ts';
import { readByteRange } from '../../source.ts';
import { decodeText } from '../../text/decode.ts';
import { type ArrayValues, decodeValues, getCell } from './number-array.ts';
import { readVariables, type Variable } from './variables.ts';

const HEADER_BYTES = 128;
const ELEMENT = { matrix: 14, compressed: 15, utf8: 16 };
const NUMBER_TYPES: Record<number, NumberType> = {
  1: 'i1',
  2: 'u1',
  3: 'i2',
  4: 'u2',
  5: 'i4',
  6: 'u4',
  7: 'f4',
  9: 'f8',
  12: 'i8',
  13: 'u8',
  17: 'u2',
  18: 'u4',
};
const CLASS = { cell: 1, struct: 2, char: 4, sparse: 5, firstNumeric: 6, lastNumeric: 15 };
const COMPLEX_FLAG = 0x800;
const MAX_NESTING_DEPTH = 8;
const EMPTY_ARRAY = { shape: [0, 0], columnMajor: true, values: [] };

interface Element {
  readonly type: number;
  readonly data: Uint8Array;
}

/** What one file's variables share. `sparseValues` counts what its sparse arrays have been expanded to. */
interface MatFileState {
  readonly littleEndian: boolean;
  sparseValues: number;
}

const createDamagedError = () => new InputError('This MAT file is damaged.');

function parseElements(bytes: Uint8Array, { littleEndian }: MatFileState): Element[] {
  const view = createDataView(bytes);
  const elements: Element[] = [];
  for (let offset = 0; offset + 8 <= bytes.length; ) {
    const tag = view.getUint32(offset, littleEndian);
    // Up to four bytes of data share eight with their tag.
    const inlineSize = tag >>> 16;
    const [type, start, size] = inlineSize
      ? [tag & 0xffff, offset + 4, inlineSize]
      : [tag, offset + 8, view.getUint32(offset + 4, littleEndian)];
    checkDeclaredSize('a variable', size, inlineSize ? 4 : bytes.length - start);
    checkLimit('series', elements.push({ type, data: bytes.subarray(start, start + size) }));
    offset = inlineSize ? offset + 8 : start + (type === ELEMENT.compressed ? size : Math.ceil(size / 8) * 8);
  }
  return elements;
}

function decodeElement(element: Element | undefined, { littleEndian }: MatFileState): ArrayValues {
  if (!element || !NUMBER_TYPES[element.type]) throw createDamagedError();
  return decodeValues(element.data, NUMBER_TYPES[element.type], littleEndian);
}

function decodeElementNumbers(element: Element | undefined, file: MatFileState): Numbers {
  return decodeElement(element, file).values;
}

/** A char array has one text a row. */
function decodeCharArray(element: Element | undefined, rows: number, file: MatFileState): string[] {
  const characters =
    element?.type === ELEMENT.utf8
      ? [...decodeText(element.data)]
      : Array.from(decodeElementNumbers(element, file), (code) => String.fromCharCode(code));
  const texts = Array<string>(Math.min(rows, characters.length)).fill('');
  for (let index = 0; index < characters.length && rows > 0; index++) texts[index % rows] += characters[index];
  return texts.map((text) => text.trimEnd());
}

function expandSparseMatrix([height, width]: number[], parts: Element[], file: MatFileState): Float64Array {
  const [rows, starts, values] = [0, 1, 2].map((part) => decodeElementNumbers(parts[part], file));
  if (starts.length !== width + 1) throw createDamagedError();
  file.sparseValues += height * width;
  checkLimit('values', file.sparseValues);
  const dense = new Float64Array(height * width);
  for (let column = 0; column < width; column++) {
    const [first, end] = [starts[column], starts[column + 1]];
    if (!(first >= 0 && first <= end && end <= Math.min(rows.length, values.length))) throw createDamagedError();
    for (let index = first; index < end; index++) {
      if (!(rows[index] >= 0 && rows[index] < height)) throw createDamagedError();
      dense[column * height + rows[index]] = values[index];
    }
  }
  return dense;
}

/** A cell array, or one field across a struct array, as series of any length or as texts. */
function mergeCells(name: string, cells: Variable[]): Variable {
  // An empty cell keeps its index, because other variables are aligned with this one.
  const filledCells = cells.filter((cell) => !('array' in cell) || cell.array.values.length > 0);
  if (filledCells.length > 0 && filledCells.every((cell) => 'texts' in cell))
    return { name, texts: cells.map((cell) => ('texts' in cell && cell.texts[0]) || '') };
  const ragged = cells.map((cell) => ('array' in cell ? cell.array : EMPTY_ARRAY));
  if (ragged.every(({ values }) => values.length === 0)) return { name, unreadable: 'holds no numbers' };
  if (!filledCells.every((cell) => 'array' in cell && cell.array.values.length === 1)) return { name, ragged };
  const values = ragged.map((array) => array.values[0] ?? Number.NaN);
  const getExactValue = (index: number) => getCell(ragged[index], 0);
  return { name, array: { shape: [ragged.length], columnMajor: true, values, getExactValue } };
}

/** A struct gives a variable for each field. */
function readMatrix({ type, data }: Element, file: MatFileState, path?: string, depth = 0): Variable[] {
  if (type !== ELEMENT.matrix) throw createDamagedError();
  if (data.length === 0) return [{ name: path ?? '', array: EMPTY_ARRAY }];
  const [flagsPart, shapePart, namePart, ...parts] = parseElements(data, file);
  const flags = decodeElementNumbers(flagsPart, file)[0];
  const kind = flags & 0xff;
  const isSupported = kind === CLASS.cell || kind === CLASS.struct || (kind >= CLASS.char && kind <= CLASS.lastNumeric);
  if (!namePart) throw createDamagedError();
  // An object's name stands where an array's shape does.
  const name = path ?? decodeText((kind > CLASS.lastNumeric + 1 ? shapePart : namePart).data);
  if (!isSupported || depth > MAX_NESTING_DEPTH)
    return [{ name, unreadable: 'is a table, a string or another object. Save plain arrays, as table2array gives' }];
  if (flags & COMPLEX_FLAG) return [{ name, unreadable: 'holds complex numbers. Save their real part or their size' }];
  const shape = Array.from(decodeElementNumbers(shapePart, file));
  if (shape.length < 2 || shape.length > 32 || !shape.every((size) => Number.isInteger(size) && size >= 0))
    throw createDamagedError();

  if (kind === CLASS.char) return [{ name, texts: parts.length ? decodeCharArray(parts[0], shape[0], file) : [] }];
  if (kind === CLASS.cell)
    return [
      mergeCells(
        name,
        parts.map((cell) => readMatrix(cell, file, name, depth + 1)[0] ?? { name, unreadable: 'is empty' }),
      ),
    ];
  if (kind === CLASS.struct) {
    const [nameLength, names, ...members] = parts;
    const length = decodeElementNumbers(nameLength, file)[0];
    const count = names?.data.length / length;
    if (!Number.isInteger(count) || count < 0 || members.length !== count * shape.reduce((a, b) => a * b))
      throw createDamagedError();
    checkLimit('channels', count);
    return Array.from({ length: count }).flatMap((_, field) => {
      const fieldPath = `${name}.${decodeText(names.data.subarray(field * length, (field + 1) * length)).split('\0')[0]}`;
      const values = members
        .filter((_, index) => index % count === field)
        .flatMap((member) => readMatrix(member, file, fieldPath, depth + 1));
      return members.length === count ? values : mergeCells(fieldPath, values);
    });
  }
  const decoded =
    kind === CLASS.sparse ? { values: expandSparseMatrix(shape, parts, file) } : decodeElement(parts[0], file);
  if (decoded.values.length !== shape.reduce((a, b) => a * b)) throw createDamagedError();
  return [{ name, array: { shape, columnMajor: true, ...decoded } }];
}

/** MAT level 5, which MATLAB writes for -v6 and -v7. */
export const readMat: FormatReader = async (source, context) => {
  const bytes = readByteRange(source);
  const order = readAscii(bytes, HEADER_BYTES - 2, 2);
  if (order !== 'IM' && order !== 'MI')
    throw new InputError(
      "This MAT file is of version 4, or it is damaged. In MATLAB, save it again with save(name, '-v7').",
    );
  const file = { littleEndian: order === 'IM', sparseValues: 0 };
  const byteCounter = { bytes: 0 };
  const variables: Variable[] = [];
  for (const element of parseElements(bytes.subarray(HEADER_BYTES), file)) {
    const inflatedElements =
      element.type === ELEMENT.compressed
        ? parseElements(await inflateBytes(element.data, 'deflate', byteCounter), file)
        : [element];
    // MATLAB stores the internal state of its objects in an unnamed variable.
    variables.push(...inflatedElements.flatMap((matrix) => readMatrix(matrix, file)).filter(({ name }) => name));
    context.progress((element.data.byteOffset - bytes.byteOffset + element.data.length) / bytes.length / 2);
  }
  return readVariables(source.name, variables, context);
};
