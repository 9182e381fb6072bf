import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { listZipEntries } from '../../src/io/archives.ts';
import { exportOf } from '../../src/io/exports/export.ts';
import { toByteSource } from '../../src/io/source.ts';

export const ADVERSARIAL_NAMES = [
  '=1+1',
  '<img src=x onerror="alert(1)">',
  'a,b;c: d',
  'tab\there',
  'two\nlines',
  '"=2+2"',
  '蚊 комар 🦟',
  '../../up',
  'malignant',
  'NA',
  ' padded ',
  '@sum,=3',
  'A',
  'a',
];

/** Assigns classes round-robin. Of every four series, one has a person's label, one a group label, two predictions. */
export function createTestPrediction({ ids }, classes) {
  return {
    classes,
    classOf: Int32Array.from(ids, (_, item) => item % classes.length),
    source: Uint8Array.from(ids, (_, item) => [1, 2, 0, 0][item % 4]),
    confidence: Float64Array.from(ids, (_, item) => [1, 1, 0.95, 0.4][item % 4]),
  };
}

/** One series for each of `ADVERSARIAL_NAMES`, with full-precision values. */
export function createAdversarialSeries({ channels = 1, ragged = false } = {}) {
  const rows = ADVERSARIAL_NAMES.map((_, item) =>
    Array.from({ length: channels }, (_, channel) =>
      Array.from({ length: ragged ? 3 + (item % 5) : 6 }, (_, index) =>
        ragged && (index + item) % 4 === 1 ? null : Math.sin(1 + item + 7 * index + channel) * 10 ** (4 * index - 9),
      ),
    ),
  );
  return seriesFromRows(rows, ADVERSARIAL_NAMES);
}

/** The export's one file, and the files in it by their paths. */
export async function writeExport(dataset, outcome, options, progress?) {
  const exported = exportOf(dataset, outcome, options, progress);
  const file = { name: exported.fileName, bytes: new Uint8Array(await new Response(exported.stream()).arrayBuffer()) };
  const files = new Map<string, Uint8Array>();
  if (!/\.(zip|npz)$/.test(file.name)) files.set(file.name, file.bytes);
  else
    for (const { name, unpack } of await listZipEntries(toByteSource(file), { bytes: 0 }))
      files.set(name, await unpack());
  const texts = Object.fromEntries(Array.from(files, ([path, bytes]) => [path, new TextDecoder().decode(bytes)]));
  return { ...exported, file, files, texts, text: Object.values(texts)[0] };
}
