import { ignoreProgress, type Progress, scaleProgress } from '../../common/parallel.ts';
import { findIndices } from '../../numerics/arrays.ts';
import { estimateSearchSeconds, sumCosts } from '../../numerics/cost/cost.ts';
import {
  buildGraph,
  estimateEdgeCount,
  estimateGraphCost,
  type GraphSettings,
  type graphSettings,
} from '../../numerics/graphs/graph.ts';
import { type ClassScores, type PropagationRule, propagateLabels } from '../../numerics/graphs/label-propagation.ts';
import type { NeighborLists } from '../../numerics/neighbors/range-search.ts';
import type { Space } from '../../numerics/neighbors/space.ts';
import { gatherPoints, type Points } from '../../numerics/points.ts';
import type { Learner, TrainingInput } from './model.ts';
import { classifyByNearestExample, createExamples, type Examples } from './one-nn.ts';
import { findBestClasses, findNearestExampleInClass } from './scores.ts';

/** Weights whose logarithm is this far below the nearest row's are omitted from Equation 8. */
const NEGLIGIBLE_LOG_RATIO = 25;
/** Weights for up to this many pairs are cached between fits. */
const MAX_CACHED_PAIR_COUNT = 8e6;

export interface GraphState {
  readonly examples: Examples;
  readonly classes: number;
  readonly scores: ClassScores;
  /** For rows that no label reaches, the confidence of their nearest labeled row's class. NaN for the others. */
  readonly fallback: Float64Array;
  readonly sigma: number;
}

export async function fitOnGraph(
  training: TrainingInput,
  settings: GraphSettings,
  rule: PropagationRule,
): Promise<GraphState> {
  const { space, classOf, classes, progress } = training;
  const graph = await buildGraph(space, settings, scaleProgress(progress, 0, 0.7));
  const scores = propagateLabels(graph, classOf, classes, rule, scaleProgress(progress, 0.7, 1));
  const examples = createExamples(training);
  const fallback = new Float64Array(space.size).fill(Number.NaN);
  const unreachableRows = findIndices(space.size, (row) =>
    scores.subarray(row * classes, (row + 1) * classes).every((score) => score === 0),
  );
  const nearest = await classifyByNearestExample(
    examples,
    space,
    gatherPoints(space.points, unreachableRows),
    ignoreProgress,
  );
  unreachableRows.forEach((row, i) => {
    scores[row * classes + nearest.classOf[i]] = 1;
    fallback[row] = nearest.confidence[i];
  });
  return { examples, classes, scores, fallback, sigma: graph.sigma };
}

interface Weights extends Omit<NeighborLists, 'squared'> {
  readonly first: number;
  readonly weights: Float64Array;
}

/** Equation 4 from each series to the pool. The minimum distance is subtracted to prevent underflow. */
async function computePoolWeights(
  space: Space,
  unseen: Points,
  sigma: number,
  onWeights: (weights: Weights) => void,
  progress: Progress,
): Promise<void> {
  const twiceVariance = 2 * sigma * sigma;
  const { squared: minSquared } = await space.findNearest(
    { queries: unseen, references: space.allRows, k: 1 },
    scaleProgress(progress, 0, 0.2),
  );
  const request = {
    queries: unseen,
    limits: minSquared.map((squared) => squared + NEGLIGIBLE_LOG_RATIO * twiceVariance),
  };
  const convertToWeights = ({ starts, rows, squared }: NeighborLists, first: number) => {
    for (let query = 0; query < starts.length - 1; query++) {
      for (let index = starts[query]; index < starts[query + 1]; index++)
        squared[index] = Math.exp((minSquared[first + query] - squared[index]) / twiceVariance);
    }
    onWeights({ starts, rows, first, weights: squared });
  };
  await space.findWithinLimits(request, convertToWeights, scaleProgress(progress, 0.2, 1));
}

/** Equation 8: adds the pool's scores, times `weights`, to each series' votes. */
function addVotes(
  votes: ClassScores,
  { classes, scores }: GraphState,
  { starts, rows, weights, first }: Weights,
): void {
  for (let query = 0; query < starts.length - 1; query++) {
    const to = (first + query) * classes;
    for (let index = starts[query]; index < starts[query + 1]; index++) {
      for (let classIndex = 0, from = rows[index] * classes; classIndex < classes; classIndex++)
        votes[to + classIndex] += weights[index] * scores[from + classIndex];
    }
  }
}

async function computeVotes(state: GraphState, space: Space, unseen: Points, progress: Progress): Promise<ClassScores> {
  const votes = new Float64Array(unseen.count * state.classes);
  await computePoolWeights(space, unseen, state.sigma, (weights) => addVotes(votes, state, weights), progress);
  return votes;
}

/** The implementation shared by GFHF and LLGC: everything except the propagation rule. */
export const graphModel: Omit<Learner<typeof graphSettings, GraphState>, 'fit'> = {
  cost(workload, settings) {
    const { count, classes, unseen, exact, labels } = workload;
    const solveCost = {
      seconds: 150 * 1.5e-9 * classes * (estimateEdgeCount(workload, settings) + 4 * count),
      bytes: 48 * count * classes,
    };
    const classifyCost = {
      seconds: estimateSearchSeconds(workload, count, labels) + (unseen * count * (exact + 2e-9 * classes)) / 2,
    };
    return sumCosts(estimateGraphCost(workload, settings), solveCost, classifyCost);
  },

  async labelPool({ scores, classes, examples, fallback }, space) {
    const { classOf, shares: fractions } = findBestClasses(scores, classes);
    const confidence = fractions.map((fraction, row) => (Number.isNaN(fallback[row]) ? fraction : fallback[row]));
    return { classOf, confidence, basis: await findNearestExampleInClass(examples, space, space.points, classOf) };
  },

  async classify(state, space, unseen, progress) {
    const { classOf, shares: fractions } = findBestClasses(
      await computeVotes(state, space, unseen, progress),
      state.classes,
    );
    return {
      classOf,
      confidence: fractions,
      basis: await findNearestExampleInClass(state.examples, space, unseen, classOf),
    };
  },

  async classifyCached(state, space, unseen) {
    const { classes, sigma } = state;
    if (unseen.count * space.size > MAX_CACHED_PAIR_COUNT)
      return findBestClasses(await computeVotes(state, space, unseen, ignoreProgress), classes).classOf;
    const collectWeights = async () => {
      const parts: Weights[] = [];
      await computePoolWeights(space, unseen, sigma, (part) => parts.push(part), ignoreProgress);
      return parts;
    };
    const votes = new Float64Array(unseen.count * classes);
    for (const weights of await space.getOrCompute(`weights ${sigma}`, collectWeights, unseen))
      addVotes(votes, state, weights);
    return findBestClasses(votes, classes).classOf;
  },
};
