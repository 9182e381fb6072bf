import { expect, it } from 'vitest';
import { currentThreadExecutor } from '../../src/common/parallel.ts';
import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { mfcc } from '../../src/methods/representations/mfcc.ts';
import { spectrum } from '../../src/methods/representations/spectrum.ts';
import { expectClose } from '../support/close.ts';
import answers from './spectra.json';

const chirp = Array.from(
  { length: 3840 },
  (_, index) => Math.sin(0.2 * index + 3e-4 * index ** 2) + 0.1 * Math.cos(index ** 2),
);
const context = { seed: 0, executor: currentThreadExecutor, progress() {} };

async function computeFeatures(method, settings, rate, kind?) {
  const series = { ...seriesFromRows([chirp]), kind, facts: { rate: [rate] } };
  return [...(await method.transform(series, (await method.fit(series, settings, context)).state, context)).values];
}

it('gives the spectrum that SciPy’s Welch does', async () => {
  expectClose(await computeFeatures(spectrum, { bands: 128 }, 100), answers.welch, 1e-4, 1);
});

it('gives the coefficients that librosa’s mel bands and cosine transform do', async () => {
  expectClose(await computeFeatures(mfcc, { coefficients: 13, slices: 1 }, 8000, 'sound'), answers.mfcc, 1e-3, 1);
  expect(await computeFeatures(mfcc, { coefficients: 13, slices: 4 }, 8000, 'sound')).toHaveLength(52);
});
