import type { Schema } from '../../common/method.ts';
import { computeSpectra, estimateSpectraCost, planSpectra, type SpectraPlan } from '../features/spectra.ts';
import type { Representation } from './representation.ts';

const BAND_COUNT = 40;

const settings = {
  coefficients: {
    kind: 'integer',
    name: 'Coefficients',
    about: 'Few keep the timbre only. Many keep the pitch too.',
    default: BAND_COUNT,
    min: 1,
    max: BAND_COUNT,
  },
  slices: {
    kind: 'integer',
    name: 'Slices of time',
    about: 'Each gets its own mean. Use about four for sounds that change, such as speech.',
    default: 1,
    min: 1,
    max: 32,
  },
} as const satisfies Schema;

export const mfcc: Representation<typeof settings, SpectraPlan> = {
  id: 'mfcc',
  name: 'MFCC',
  about: 'The outline of a sound’s spectrum, on the ear’s scale of pitch. The selection paper uses it for insects.',
  cites: ['mfcc'],
  settings,
  onlyFor: 'series',
  unordered: true,
  cost: (pool) => estimateSpectraCost(pool, BAND_COUNT),
  fit: (pool, { coefficients, slices }) => ({
    state: planSpectra(pool, { kind: 'mfcc', coefficients, slices }, BAND_COUNT),
  }),
  transform: computeSpectra,
};
