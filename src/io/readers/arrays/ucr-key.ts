// The UCR format has no field for ids or class names, so exports include a key file with one row per series.
import { InputError } from '../../../common/errors.ts';
import type { FormatReader } from '../../format.ts';
import { quoteExcerpt } from '../../messages.ts';
import { type ByteSource, getBaseName } from '../../source.ts';
import { readTextChunks } from '../../text/decode.ts';
import { RowScanner } from '../../text/row-scanner.ts';
import { readDelimited } from '../table/delimited.ts';
import { resizeToLengths } from './lengths.ts';

export const KEY_SUFFIX = '.key.csv';
export const KEY_COLUMNS = ['id', 'label', 'source', 'confidence', 'code', 'length'];

const UCR_OPTIONS = { layout: 'rows', separator: 'tab', header: false, skipLines: 0, labelColumn: '1' } as const;

export const isUcrKeyFile = ({ name }: ByteSource) => name.endsWith(`.tsv${KEY_SUFFIX}`);

/** Undefined unless the file has a key beside it. */
export function createKeyedUcrReader({ name, beside }: ByteSource): FormatReader | undefined {
  const key = name.endsWith('.tsv') ? beside?.(getBaseName(name) + KEY_SUFFIX) : undefined;
  if (!key) return undefined;
  return async (file, context) => {
    const { options } = context;
    const { series, classes: codes, notes } = await readDelimited(file, { ...context, options: UCR_OPTIONS });
    const row = new RowScanner(readTextChunks(key), 'comma', 1);
    const rows = [];
    while (row.next())
      rows.push({
        id: row.id(0),
        label: row.id(1),
        source: row.cell(2),
        code: row.cell(4),
        length: Number(row.cell(5)),
      });
    const ids = rows.map(({ id }) => id);
    const matchesKey = new Set(ids).size === rows.length && rows.every(({ code }, item) => code === codes?.[item]);
    const lengths = rows.map(({ length }) => length);
    const resized = matchesKey && resizeToLengths(series, lengths);
    if (!resized)
      throw new InputError(
        `Its rows are not those of its key, ${quoteExcerpt(getBaseName(key.name))}. Read it without the key.`,
      );
    return {
      series: { ...resized, ids, extras: [{ name: 'source', cells: rows.map(({ source }) => source) }] },
      classes: options.labelColumn === 'none' ? undefined : rows.map(({ label }) => label),
      notes: [...notes, `The ids and the classes’ names come from ${quoteExcerpt(getBaseName(key.name))}.`],
    };
  };
}
