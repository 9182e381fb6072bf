import { InputError } from '../../common/errors.ts';
import { MAX_ABSOLUTE_VALUE } from '../../data/series/series-set.ts';
import type { FormatReader } from '../format.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { readTextLines } from '../text/decode.ts';
import { getUnsafeIntegerText } from '../text/numbers.ts';

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

interface Entries {
  readonly classes: string[];
  /** Where each row's pairs end. */
  readonly ends: number[];
  readonly indexes: number[];
  readonly values: number[];
}

function readLine(line: string, lineNumber: number, entries: Entries): void {
  const [label, ...pairs] = line.replace(/#.*/, '').trim().split(/\s+/);
  if (label.includes(':'))
    throw new InputError(`Line ${lineNumber} starts with ${quoteExcerpt(label)}, where its class should be.`);
  const seen = new Set<number>();
  for (const pair of pairs) {
    if (pair.startsWith('qid:')) continue;
    const [, digits, text] = /^(\d+):(.+)$/.exec(pair) ?? [];
    const [index, value] = [Number(digits), Number(text)];
    if (!(/^nan$/i.test(text) || (NUMBER.test(text) && Math.abs(value) <= MAX_ABSOLUTE_VALUE))) {
      throw new InputError(`On line ${lineNumber}, ${quoteExcerpt(pair)} is not an index and a number, such as 3:0.5.`);
    }
    if (seen.size === seen.add(index).size)
      throw new InputError(`On line ${lineNumber}, feature ${index} is given twice.`);
    entries.indexes.push(index);
    entries.values.push(value);
  }
  // `+1`, `1` and `1.0` are one class.
  entries.classes.push(getUnsafeIntegerText(label) ?? (NUMBER.test(label) ? String(Number(label)) : label));
  entries.ends.push(entries.indexes.length);
}

/** A class, then `index:value` for each feature that is not zero. Indexes start at 1, or at 0 if the file has one. */
export const readLibsvm: FormatReader = (file, { options: { encoding, labelColumn }, progress }) => {
  const entries: Entries = { classes: [], ends: [], indexes: [], values: [] };
  for (const [text, line] of readTextLines(file, encoding, progress))
    if (!text.startsWith('#')) readLine(text, line, entries);
  const { classes, ends, indexes } = entries;
  const indexBase = indexes.includes(0) ? 0 : 1;
  const width = indexes.reduce((max, index) => Math.max(max, index + 1 - indexBase), 1);
  checkLimit('series', ends.length);
  checkLimit('cells in a row', width);
  checkLimit('values', ends.length * width);
  const values = new Float64Array(ends.length * width);
  for (let row = 0, pairIndex = 0; row < ends.length; row++)
    for (; pairIndex < ends[row]; pairIndex++)
      values[row * width + indexes[pairIndex] - indexBase] = entries.values[pairIndex];
  const series = {
    ids: ends.map((_, row) => String(row + 1)),
    channels: 1,
    offsets: new Uint32Array(ends.length + 1).map((_, row) => row * width),
    values,
    features: { names: Array.from({ length: width }, (_, column) => String(column + indexBase)), sparse: true },
  };
  // The format demands a class, so unlabeled data are written with the same one throughout.
  const hasClasses = labelColumn !== 'none' && new Set(classes).size > 1;
  const note = `Read as a LIBSVM feature table${hasClasses ? ', with its classes' : ', and its classes are left out'}.`;
  return { series, classes: hasClasses ? classes : undefined, notes: [note] };
};
