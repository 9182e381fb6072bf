import { channelsOf } from '../../src/data/series/series-set.ts';
import { readSeries } from '../../src/io/import/read.ts';

export const createTextFile = (text, name = 'data.csv') => ({ name, bytes: new TextEncoder().encode(text) });

/** A result as plain arrays, with `null` for a gap and the notes in one string. `values` has each first channel. */
export async function readPlain(files, options?) {
  const { series, classes, notes, skipped, recordings } = await readSeries(files, options);
  const channels = series.ids.map((_, item) =>
    channelsOf(series, item).map((values) => Array.from(values, (value) => (Number.isNaN(value) ? null : value))),
  );
  return {
    ...series,
    ...series.facts,
    values: channels.map(([first]) => first),
    channels,
    extras: Object.fromEntries(series.extras?.map(({ name, cells }) => [name, cells]) ?? []),
    classes,
    notes: notes.join('\n'),
    skipped,
    recordings,
  };
}

export const readText = (text, options?, name?) => readPlain([createTextFile(text, name)], options);
