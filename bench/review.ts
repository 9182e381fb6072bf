// Measures how quickly the unusual queue finds a rare class, and the recall of wrong labels among the suspects.
import { Engine, suspectsOf } from 'exemplar';
import { subsetSeries } from '../src/data/series/series-set.ts';
import { computeMean, computeQuantile } from '../src/numerics/arrays.ts';
import { Random } from '../src/numerics/random.ts';
import { PAPER_SETS } from './published/selection.ts';
import { UNTUNED_SETS } from './support/auto-sets.ts';
import { loadUcrSet } from './support/inputs.ts';
import { createProcessPool } from './support/processes.ts';
import { formatMarkdownTable, publishResults } from './support/report.ts';

const SEEDS = [0, 1, 2, 3, 4];
const RARE_FRACTION = 0.005;
const MAX_POOL_SIZE = 2000;
const FIRST_BATCH_SIZE = 30;

/** Returns the first rare item's rank divided by its expected random rank: with no labels, and after one batch. */
async function measureRareClassSearch(name: string, seed: number): Promise<number[]> {
  const { series, classes } = await loadUcrSet(name, 'TRAIN', 'TEST');
  const random = new Random(seed);
  const names = [...new Set(classes)];
  const rareClass = names[random.drawInteger(names.length)];
  const order = [...random.drawPermutation(classes.length)];
  const commonItems = order.filter((item) => classes[item] !== rareClass).slice(0, (1 - RARE_FRACTION) * MAX_POOL_SIZE);
  if (commonItems.length < 1 / RARE_FRACTION - 1) return [];
  const rareItems = order
    .filter((item) => classes[item] === rareClass)
    .slice(0, Math.round((commonItems.length * RARE_FRACTION) / (1 - RARE_FRACTION)));
  const items = Int32Array.from([...commonItems, ...rareItems]).sort();
  const engine = new Engine(subsetSeries(series, items));
  const isRare = (index: number) => classes[items[index]] === rareClass;
  const batch = (await engine.select({ budget: FIRST_BATCH_SIZE, seed })).items.filter((index) => !isRare(index));
  const ratios: number[] = [];
  for (const labeled of [[], batch]) {
    const labels = labeled.map((index) => ({ id: series.ids[items[index]], label: classes[items[index]] }));
    const unlabeledCount = items.length - labels.length;
    const queue = await engine.rank({ selector: 'unusual', budget: unlabeledCount, labels, seed });
    ratios.push((queue.findIndex(isRare) + 1) / ((unlabeledCount + 1) / (rareItems.length + 1)));
  }
  return ratios;
}

/** Returns the fraction of the k flipped labels that are among the top k suspects. */
async function measureFlipRecall(name: string, seed: number): Promise<number[]> {
  const { series, classes } = await loadUcrSet(name, 'TRAIN');
  const random = new Random(seed);
  const names = [...new Set(classes)];
  const labeledItems = [...random.drawPermutation(classes.length).subarray(0, classes.length >> 1)];
  const flipped = new Set(labeledItems.slice(0, Math.round(labeledItems.length / 10)));
  const pickOtherClass = (className: string) =>
    names[(names.indexOf(className) + 1 + random.drawInteger(names.length - 1)) % names.length];
  const labels = labeledItems.map((item) => ({
    id: series.ids[item],
    label: flipped.has(item) ? pickOtherClass(classes[item]) : classes[item],
  }));
  const suspects = await suspectsOf(new Engine(series), { labels, seed });
  return [suspects.slice(0, flipped.size).filter(({ item }) => flipped.has(item)).length / flipped.size];
}

const TRIALS = { looksForRare: measureRareClassSearch, flipsFound: measureFlipRecall };
const runTrials = await createProcessPool(([trial, name, seed]: readonly [keyof typeof TRIALS, string, number]) =>
  TRIALS[trial](name, seed),
);

async function runTrialsOnSets(trial: keyof typeof TRIALS, sets: readonly string[]): Promise<number[][][]> {
  const results = await runTrials(sets.flatMap((name) => SEEDS.map((seed) => [trial, name, seed] as const)));
  return sets.map((_, setIndex) =>
    results.slice(setIndex * SEEDS.length, (setIndex + 1) * SEEDS.length).filter(({ length }) => length),
  );
}

const unusualRows: string[][] = [];
const suspectRows: string[][] = [];
for (const [title, sets] of [
  ['Paper sets', PAPER_SETS],
  ['Other sets', UNTUNED_SETS],
] as const) {
  const searchRatios = (await runTrialsOnSets('looksForRare', sets)).filter(({ length }) => length);
  for (const [conditionIndex, conditionName] of ['None', `${FIRST_BATCH_SIZE} picks`].entries()) {
    const ratios = searchRatios.flat().map((ratioPair) => ratioPair[conditionIndex]);
    const quartiles = [0.5, 0.25, 0.75].map((probability) => computeQuantile(ratios, probability).toFixed(2));
    const worseFraction = computeMean(ratios.map((ratio) => Number(ratio > 1)));
    unusualRows.push([
      `${title} (${searchRatios.length})`,
      conditionName,
      `**${quartiles[0]}**`,
      `${quartiles[1]} to ${quartiles[2]}`,
      `${Math.round(100 * worseFraction)}%`,
    ]);
  }
  const recalls = (await runTrialsOnSets('flipsFound', sets)).map((trials) => computeMean(trials.flat()));
  const worstIndex = recalls.indexOf(Math.min(...recalls));
  suspectRows.push([
    `${title} (${sets.length})`,
    `**${computeMean(recalls).toFixed(2)}**`,
    `${recalls[worstIndex].toFixed(2)} (${sets[worstIndex]})`,
  ]);
}
publishResults(
  'review',
  'unusual',
  formatMarkdownTable(
    ['Sets', 'Labels before', 'Median looks, over random’s', 'Middle half', 'Trials worse than random'],
    unusualRows,
  ),
);
publishResults(
  'review',
  'suspects',
  formatMarkdownTable(['Sets', 'Mean share of the flips found', 'Worst set'], suspectRows),
);
