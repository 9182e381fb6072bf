import { getRangeUnit } from './columns.ts';
import { fitRowLayout, raw } from './raw.ts';

export const scaled: typeof raw = {
  ...raw,
  id: 'scaled',
  name: 'Scaled columns',
  about: 'Puts each feature on a scale from 0 to 1, so that its unit does not matter.',
  onlyFor: 'feature tables',
  fit: (pool) => ({ state: fitRowLayout(pool, getRangeUnit) }),
};
