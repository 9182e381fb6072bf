import { InputError } from '../common/errors.ts';
import { resolveSettings } from '../common/method.ts';
import { formatCount } from '../common/text-format.ts';
import {
  FAMILIES,
  type Family,
  getPipelineMethod,
  PAPER_PIPELINE,
  type Pipeline,
} from '../methods/pipeline/pipeline.ts';
import type { Split } from './held-out.ts';

const MAX_LIST_LENGTH = 500;
const MAX_TRIAL_COUNT = 1_000_000;

/** Everything that decides an experiment's results, apart from the data. */
export interface Design {
  readonly pipelines: readonly Pipeline[];
  /** Counts such as `40`, or percentages of each pool such as `10%`. */
  readonly budgets: readonly string[];
  readonly seeds: readonly number[];
  /** The percentage of a data set that is kept for scoring, where it has no test split. */
  readonly holdOut: number;
  /** Whether the held-out items are drawn at random (the default) or are the latest. */
  readonly split?: Split;
  /** Without it, each budget is one batch. With it, labels are kept from one budget to the next. */
  readonly rounds?: Rounds;
}

export const START_STRATEGIES = ['selector', 'random', 'balanced'] as const;

export interface Rounds {
  /** The maximum number of labels in a round, as a count or a percentage. */
  readonly size: string;
  /** How the first batch is selected: by the selector, at random, or at random with equal counts per class. */
  readonly start: (typeof START_STRATEGIES)[number];
}

/** A design, with what identifies its data. */
export interface Setup extends Design {
  readonly datasets: readonly { readonly name: string; readonly checksum: string; readonly poolSize: number }[];
}

export const DEFAULT_BUDGETS = '5%, 10%, ..., 95%';

export const DEFAULT_DESIGN: Design = {
  pipelines: [{}, PAPER_PIPELINE, { ...PAPER_PIPELINE, selector: 'random' }],
  budgets: parseBudgets(DEFAULT_BUDGETS),
  seeds: [0, 1, 2, 3, 4],
  holdOut: 30,
};

/** Parses numbers separated by commas or spaces; dots continue the last step: `5, 10, ..., 95`. Sorted and distinct. */
function parseList(text: string, pattern: RegExp, listName: string, advice: string): number[] {
  const tokens = text
    .replaceAll(/\s+%/g, '%')
    .split(/[\s,;]+/)
    .filter(Boolean);
  const amounts: number[] = [];
  tokens.forEach((token, index) => {
    const [secondLast, last] = amounts.slice(-2);
    if (pattern.test(token)) amounts.push(Number.parseFloat(token));
    else if (/^(\.{2,3}|…)$/.test(token) && last > secondLast && pattern.test(tokens[index + 1] ?? '')) {
      const end = Number.parseFloat(tokens[index + 1]) - 1e-9;
      for (let next = 2 * last - secondLast; next < end && amounts.length <= MAX_LIST_LENGTH; next += last - secondLast)
        amounts.push(Number(next.toPrecision(10)));
    } else throw new InputError(`"${token}" does not fit among the ${listName}. ${advice}`);
  });
  if (amounts.length === 0 || amounts.length > MAX_LIST_LENGTH)
    throw new InputError(`Give from 1 to ${MAX_LIST_LENGTH} ${listName}.`);
  return [...new Set(amounts)].sort((a, b) => a - b);
}

export function parseBudgets(text: string): string[] {
  const unit = text.includes('%') ? '%' : '';
  const advice = `Give all counts or all shares, such as "10, 20, 50" or "${DEFAULT_BUDGETS}".`;
  return parseList(text, unit ? /^\d*\.?\d+%$/ : /^\d+$/, 'budgets', advice).map((amount) => `${amount}${unit}`);
}

export function parseSeeds(text: string): number[] {
  return parseList(text, /^\d+$/, 'seeds', 'Give whole numbers, such as "0, 1, ..., 9".');
}

export function createSeedRange(first: number, count: number): number[] {
  if (count > MAX_LIST_LENGTH) throw new InputError(`Give from 1 to ${MAX_LIST_LENGTH} seeds.`);
  return Array.from({ length: count }, (_, i) => first + i);
}

/** What differs from the defaults, in the words of the command line: `ward + llgc, k=5`. */
export function formatPipelineName(pipeline: Pipeline): string {
  const families: Family[] = ['selector', 'model', 'representation', 'distance'];
  const methods = families.map((family) => getPipelineMethod(family, pipeline));
  const ids = methods.filter((method, i) => i === 0 || method !== FAMILIES[families[i]][0]).map(({ id }) => id);
  const changedSettings = methods.flatMap((method) =>
    Object.entries(resolveSettings(method, pipeline.settings ?? {})).flatMap(([key, value]) =>
      value === method.settings[key].default ? [] : `${key}=${value}`,
    ),
  );
  const channelText = pipeline.modelChannels?.length ? [`channels ${pipeline.modelChannels.join('+')}`] : [];
  return [ids.join(' + '), ...new Set(changedSettings), ...channelText].join(', ');
}

/** One batch selected, labeled from the ground truth, and scored. Each field is an index into the set-up's list. */
export interface Trial {
  readonly dataset: number;
  readonly seed: number;
  readonly pipeline: number;
  /** The index `budgets.length` means that every series is labeled. */
  readonly budget: number;
}

export function countTrials({ datasets, seeds, pipelines, budgets }: Setup): number {
  const count = datasets.length * seeds.length * pipelines.length * (budgets.length + 1);
  if (count <= MAX_TRIAL_COUNT) return count;
  throw new InputError(
    `That makes ${formatCount(count)} trials, and the limit is ${formatCount(MAX_TRIAL_COUNT)}. Use fewer seeds or budgets.`,
  );
}

/** Trials that share a split or a tree have consecutive indices. */
export function getTrialIndex(
  { seeds, pipelines, budgets }: Design,
  { dataset, seed, pipeline, budget }: Trial,
): number {
  return ((dataset * seeds.length + seed) * pipelines.length + pipeline) * (budgets.length + 1) + budget;
}

export function getTrial({ seeds, pipelines, budgets }: Design, trialIndex: number): Trial {
  const curve = Math.floor(trialIndex / (budgets.length + 1));
  const split = Math.floor(curve / pipelines.length);
  return {
    dataset: Math.floor(split / seeds.length),
    seed: split % seeds.length,
    pipeline: curve % pipelines.length,
    budget: trialIndex % (budgets.length + 1),
  };
}
