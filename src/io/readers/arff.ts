import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import type { FileContents, FormatReader, ReadContext } from '../format.ts';
import { GrowableBuffer } from '../growable-buffer.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { createGridSheet } from '../table/grid.ts';
import { isClassHeader } from '../text/column-names.ts';
import { checkDecodedText, readTextLines } from '../text/decode.ts';
import { getUnsafeIntegerText } from '../text/numbers.ts';
import { parseFiniteNumber, SeriesBuilder } from '../text/series-builder.ts';
import { dropEmptySeries } from './empty-series.ts';
import { readTable } from './table/table.ts';

interface Attribute {
  readonly name: string;
  readonly type: 'number' | 'text' | 'relational';
  /** The values of a nominal attribute. */
  readonly choices?: string[];
}

type Lines = Iterable<[text: string, line: number]>;

/** Returns the end of the cell at `start`: the index of the next of `delimiters` outside quotes. */
function findCellEnd(text: string, start: number, line: number, delimiters = ','): number {
  let quote = '';
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (!quote && delimiters.includes(character)) return index;
    if (character === '\\') index++;
    else if (character === quote) quote = '';
    else if (!quote && (character === "'" || character === '"')) quote = character;
  }
  if (quote) throw new InputError(`On line ${line}, a quote is not closed.`);
  return text.length;
}

function unquoteCell(cell: string): string {
  const text = cell.trim();
  if (text[0] !== "'" && text[0] !== '"') return text;
  return text
    .slice(1, -1)
    .replace(/\\(.)/g, (_, character) => ({ n: '\n', t: '\t', r: '\r' })[character as string] ?? character);
}

function splitCells(text: string, line: number): string[] {
  if (!/['"]/.test(text)) return text.split(',');
  const cells: string[] = [];
  for (let start = 0, end = -1; end < text.length; start = end + 1) {
    end = findCellEnd(text, start, line);
    cells.push(text.slice(start, end));
  }
  return cells;
}

/** Reads up to `@data`. The attributes inside a relational one are its samples, and are not listed. */
function readHeader(lines: Iterator<[string, number]>): Attribute[] {
  const attributes: Attribute[] = [];
  let isInRelational = false;
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const [text, line] = next.value;
    if (/^@data\b/i.test(text) && attributes.length > 0) return attributes;
    if (/^@end\b/i.test(text)) isInRelational = false;
    if (/^(%|@relation|@end)/i.test(text)) continue;
    const start = /^@attribute\s+/i.exec(text)?.[0].length;
    if (!start)
      throw new InputError(`This is not an ARFF file, or it is damaged: line ${line} reads ${quoteExcerpt(text)}.`);
    if (isInRelational) continue;
    const end = findCellEnd(text, start, line, ' \t{');
    const kind = text.slice(end).trim();
    isInRelational = /^relational/i.test(kind);
    const type = isInRelational ? 'relational' : /^(numeric|real|integer)/i.test(kind) ? 'number' : 'text';
    const choices =
      kind[0] === '{' ? splitCells(kind.slice(1, kind.lastIndexOf('}')), line).map(unquoteCell) : undefined;
    checkLimit('cells in a row', attributes.push({ name: unquoteCell(text.slice(start, end)), type, choices }));
  }
  throw new InputError('There are no series under a line that reads @data.');
}

/** A cell for each attribute, also from a sparse row such as `{2 0.5, 7 yes}`. */
function parseRow(text: string, line: number, attributes: Attribute[]): string[] {
  let cells: string[];
  if (text[0] === '{' && text.endsWith('}')) {
    cells = attributes.map(({ choices }) => choices?.[0] ?? '0');
    for (const pair of text.length > 2 ? splitCells(text.slice(1, -1), line) : []) {
      const [, index, value] = /^\s*(\d+)\s(.+)$/.exec(pair) ?? [];
      if (!(Number(index) < cells.length))
        throw new InputError(`On line ${line}, ${quoteExcerpt(pair)} is not an attribute’s number and a value.`);
      cells[Number(index)] = value;
    }
  } else cells = splitCells(text, line);
  if (cells.length === attributes.length) return cells;
  throw new InputError(
    `Line ${line} has ${formatCountWithNoun(cells.length, 'value')}, and the header has ${formatCountWithNoun(attributes.length, 'attribute')}.`,
  );
}

function parseTextCell(cell: string, { name, choices }: Attribute, line: number): string {
  const text = checkDecodedText(unquoteCell(cell), line);
  if (cell.trim() === '?') return '';
  if (!choices || choices.includes(text)) return text;
  throw new InputError(
    `On line ${line}, ${quoteExcerpt(text)} is not one of the values that the header gives ${quoteExcerpt(name)}.`,
  );
}

/** By Weka's custom, the last attribute is the class. */
function findClassAttribute(attributes: Attribute[]): number {
  const namedIndex = attributes.findLastIndex(({ name }) => isClassHeader(name));
  return namedIndex < 0 && attributes.at(-1)?.choices ? attributes.length - 1 : namedIndex;
}

/** The relational attribute has a line for each channel. */
function readRelational(lines: Lines, attributes: Attribute[], { options }: ReadContext, size: number): FileContents {
  const builder = new SeriesBuilder();
  const relationalIndex = attributes.findIndex(({ type }) => type === 'relational');
  if (attributes.findLastIndex(({ type }) => type === 'relational') > relationalIndex)
    throw new InputError('It has more than one relational attribute. Save one, with a line for each channel.');
  const columns = attributes.map(({ name }) => ({ name, cells: [] as string[] }));
  let characterCount = 0;
  for (const [text, line] of lines) {
    characterCount += text.length;
    if (text[0] === '%') continue;
    parseRow(text, line, attributes).forEach((cell, index) => {
      if (index === relationalIndex)
        builder.addSeries(unquoteCell(cell).trim().split('\n'), line, characterCount / size);
      else columns[index].cells.push(parseTextCell(cell, attributes[index], line));
    });
  }
  const classColumn = columns[findClassAttribute(attributes)];
  return dropEmptySeries({
    series: {
      ...builder.finish(),
      extras: columns.filter((column, index) => column !== classColumn && index !== relationalIndex),
    },
    classes: options.labelColumn === 'none' ? undefined : classColumn?.cells.map((name) => name || null),
    notes: [],
  });
}

export const readArff: FormatReader = (file, context) => {
  context.preview.hasText = true;
  const lines = readTextLines(file, context.options.encoding, context.progress);
  const attributes = readHeader(lines);
  if (attributes.some(({ type }) => type === 'relational'))
    return readRelational(lines, attributes, context, file.size);
  const width = attributes.length;
  const numbers = new GrowableBuffer();
  // By index in `numbers`: the digits that float64 rounds, in case the attribute is the id or the class.
  const unsafeIntegers = new Map<number, string>();
  const storeDigits = (index: number, cell: string) => {
    const digits = getUnsafeIntegerText(cell);
    if (digits) unsafeIntegers.set(index, digits);
  };
  const texts = attributes.map(({ type }) => (type === 'text' ? ([] as string[]) : undefined));
  let characterCount = 0;
  for (const [text, line] of lines) {
    characterCount += text.length;
    if (text[0] === '%') continue;
    numbers.reserveCapacity(width, characterCount / file.size);
    const cells = parseRow(text, line, attributes);
    for (let index = 0; index < width; index++, numbers.length++) {
      if (texts[index]) texts[index]?.push(parseTextCell(cells[index], attributes[index], line));
      else {
        const value = parseFiniteNumber(cells[index], line);
        numbers.values[numbers.length] = value;
        if (Math.abs(value) > Number.MAX_SAFE_INTEGER) storeDigits(numbers.length, cells[index]);
      }
    }
  }
  const getCell = (row: number, column: number) =>
    texts[column]?.[row] ??
    (unsafeIntegers.size > 0 ? unsafeIntegers.get(row * width + column) : undefined) ??
    numbers.values[row * width + column];
  const classIndex = findClassAttribute(attributes);
  const labelColumn = context.options.labelColumn ?? (classIndex < 0 ? undefined : String(classIndex + 1));
  const grid = {
    height: numbers.length / width,
    width,
    names: attributes.map(({ name }) => name),
    isTyped: true,
    at: getCell,
  };
  const options = { ...context.options, labelColumn, header: true, skipLines: 0 };
  return readTable(file.name, createGridSheet(grid), { ...context, options, progress: () => {} });
};
