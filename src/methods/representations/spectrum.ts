import type { Schema } from '../../common/method.ts';
import { computeSpectra, estimateSpectraCost, planSpectra, type SpectraPlan } from '../features/spectra.ts';
import type { Representation } from './representation.ts';

const settings = {
  bands: {
    kind: 'integer',
    name: 'Bands',
    about: 'How finely the frequencies are told apart.',
    default: 128,
    min: 2,
    max: 1024,
  },
} as const satisfies Schema;

export const spectrum: Representation<typeof settings, SpectraPlan> = {
  id: 'spectrum',
  name: 'Spectrum',
  about: 'The strength of each frequency, whenever it occurs. Helps with sound and vibration.',
  cites: ['welch'],
  settings,
  onlyFor: 'series',
  cost: (pool) => estimateSpectraCost(pool, settings.bands.default),
  fit: (pool, { bands }) => ({ state: planSpectra(pool, { kind: 'spectrum' }, bands) }),
  transform: computeSpectra,
};
