import type { Selector } from './selector.ts';

export const random: Selector = {
  id: 'random',
  name: 'Random',
  about: 'Any series, by chance. The baseline that the others try to beat.',
  settings: {},
  searchesSubsetOnly: true,
  nested: true,
  cost: () => ({ seconds: 0 }),
  pick: async ({ space, random }) => random.drawPermutation(space.size),
};
