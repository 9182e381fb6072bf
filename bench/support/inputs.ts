import { appendFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { channelsOf, type LabData, loadFiles, readSeries, type SeriesSet, seriesFromRows } from 'exemplar';
import type { LabeledSeries } from '../../src/lab/data.ts';
import { Random } from '../../src/numerics/random.ts';

export const PUBLIC_DATA = resolve(process.env.EXEMPLAR_DATA ?? '../shared/data');
export const hasPublicData = existsSync(PUBLIC_DATA);

const scratchRoot = mkdtempSync(join(tmpdir(), 'exemplar-bench-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

export const createBenchDirectory = () => mkdtempSync(join(scratchRoot, 'folder-'));

export function writeBenchFile(name: string, contents: string | Uint8Array): string {
  const path = join(scratchRoot, name);
  writeFileSync(path, contents);
  return path;
}

export function getUcrPath(name: string, split: 'TRAIN' | 'TEST'): string {
  return join(PUBLIC_DATA, 'ucr', name, `${name}_${split}.tsv`);
}

export async function loadUcrSet(name: string, ...splits: ('TRAIN' | 'TEST')[]): Promise<LabeledSeries> {
  const { series, classes = [] } = await readSeries(await loadFiles(splits.map((split) => getUcrPath(name, split))));
  return { series, classes: classes as string[] };
}

/** `families` has ten classes of noisy random walks. `noise` has no structure, the worst case for pruning. */
export function generateDataset(kind: 'families' | 'noise', count: number, length: number): LabeledSeries {
  const random = new Random(count + length);
  const generateNoise = () => new Float64Array(length).map(() => random.drawNormal());
  const generateRandomWalk = () => {
    const steps = generateNoise();
    for (let index = 1; index < length; index++) steps[index] += steps[index - 1];
    return steps;
  };
  const templates = Array.from({ length: 10 }, generateRandomWalk);
  const rows = Array.from({ length: count }, (_, item) => {
    if (kind === 'noise') return generateNoise();
    const itemWalk = generateRandomWalk();
    return generateNoise().map((value, index) => templates[item % 10][index] + 0.6 * itemWalk[index] + value);
  });
  return { series: seriesFromRows(rows), classes: rows.map((_, item) => String(item % 10)) };
}

export function writeSeriesCsvFile(series: SeriesSet, digits = 5): string {
  const path = writeBenchFile(`series-${series.ids.length}.csv`, '');
  const formatLine = (item: number) =>
    `${Array.from(channelsOf(series, item)[0], (value) => value.toFixed(digits)).join()}\n`;
  for (let chunkStart = 0; chunkStart < series.ids.length; chunkStart += 5000)
    appendFileSync(
      path,
      series.ids
        .slice(chunkStart, chunkStart + 5000)
        .map((_, index) => formatLine(chunkStart + index))
        .join(''),
    );
  return path;
}

export async function loadUcrLabData(name: string): Promise<LabData> {
  return { name, train: await loadUcrSet(name, 'TRAIN'), test: await loadUcrSet(name, 'TEST') };
}
