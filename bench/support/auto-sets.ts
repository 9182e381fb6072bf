import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Dataset, type LabData, loadFiles, readSeries, seriesFromRows } from 'exemplar';
import { Random } from '../../src/numerics/random.ts';
import { PAPER_SETS } from '../published/selection.ts';
import { getUcrPath, loadUcrLabData, PUBLIC_DATA } from './inputs.ts';

/** The sets with both splits that Auto was not tuned on. */
export const UNTUNED_SETS = readdirSync(join(PUBLIC_DATA, 'ucr')).filter(
  (name) => !PAPER_SETS.includes(name) && existsSync(getUcrPath(name, 'TRAIN')) && existsSync(getUcrPath(name, 'TEST')),
);

async function loadMultichannelSet(name: string, split: string): Promise<Dataset> {
  return readSeries(await loadFiles([join(PUBLIC_DATA, 'formats/ts', `${name}_${split}.ts`)]));
}

/** Generates three classes of noisy sines with random frequency and phase, differing only by `applyClassEffect`. */
function generateWaves(seed: number, applyClassEffect: (value: number, classIndex: number) => number): Dataset {
  const random = new Random(seed);
  const rows = Array.from({ length: 300 }, (_, item) => {
    const [frequency, phase] = [random.drawUniform(0.1, 0.5), random.drawUniform(0, 7)];
    return Array.from({ length: 128 }, (_, sampleIndex) =>
      applyClassEffect(Math.sin(frequency * sampleIndex + phase) + random.drawNormal(0, 0.3), item % 3),
    );
  });
  return { series: seriesFromRows(rows), classes: rows.map((_, item) => `${item % 3}`) };
}

const SYNTHETIC_CLASS_EFFECTS: Record<string, Parameters<typeof generateWaves>[1]> = {
  'Level only (synthetic)': (value, classIndex) => value + 0.5 * classIndex,
  'Amplitude only (synthetic)': (value, classIndex) => value * 1.4 ** classIndex,
};

export const SPECIAL_SETS = ['BasicMotions', 'JapaneseVowels', ...Object.keys(SYNTHETIC_CLASS_EFFECTS)];

export async function loadSet(name: string): Promise<LabData> {
  if (name in SYNTHETIC_CLASS_EFFECTS)
    return {
      name,
      train: generateWaves(1, SYNTHETIC_CLASS_EFFECTS[name]),
      test: generateWaves(2, SYNTHETIC_CLASS_EFFECTS[name]),
    };
  return SPECIAL_SETS.includes(name)
    ? { name, train: await loadMultichannelSet(name, 'TRAIN'), test: await loadMultichannelSet(name, 'TEST') }
    : loadUcrLabData(name);
}
