import { compare, curveOf, getLabelCount, type Results } from './analysis.ts';
import { formatPipelineName, getTrial } from './setup.ts';

export interface Table {
  readonly columns: string[];
  readonly rows: (string | number)[][];
}

const roundCell = (value: number) => (Number.isFinite(value) ? Number(value.toPrecision(6)) : '');

/** The results as tables, for files and for the command line. */
export const TABLES = {
  /** Every trial. */
  runs({ setup, accuracies }: Results): Table {
    const names = setup.pipelines.map(formatPipelineName);
    const rows = Array.from(accuracies, (accuracy, trialIndex) => {
      const { dataset, pipeline, seed, budget } = getTrial(setup, trialIndex);
      return [
        setup.datasets[dataset].name,
        names[pipeline],
        setup.seeds[seed],
        setup.budgets[budget] ?? 'all',
        getLabelCount(setup, dataset, budget),
        roundCell(accuracy),
      ];
    });
    return { columns: ['dataset', 'pipeline', 'seed', 'budget', 'labels', 'accuracy'], rows };
  },

  /** Each budget, over the seeds. */
  curves(results: Results): Table {
    const { datasets, pipelines, budgets } = results.setup;
    const rows = datasets.flatMap(({ name }, dataset) =>
      pipelines.flatMap((pipeline, pipelineIndex) => {
        const { points, allLabels } = curveOf(results, dataset, pipelineIndex);
        return points.map(({ count, mean, deviation, least: min, most: max }, budgetIndex) => [
          name,
          formatPipelineName(pipeline),
          budgets[budgetIndex],
          count,
          ...[mean, deviation, min, max, allLabels].map(roundCell),
        ]);
      }),
    );
    return { columns: ['dataset', 'pipeline', 'budget', 'labels', 'accuracy', 'sd', 'min', 'max', 'all_labels'], rows };
  },

  /** Mean accuracy, with a column for each pipeline. */
  means(results: Results): Table {
    const { over, rows, means, wins } = compare(results);
    return {
      columns: [over === 'budgets' ? 'budget' : 'dataset', ...results.setup.pipelines.map(formatPipelineName)],
      rows: [
        ...rows.map(({ name, scores }) => [name, ...scores.map(roundCell)]),
        ['mean', ...means.map(roundCell)],
        ['wins against random', ...wins.map((count) => count ?? '')],
      ],
    };
  },

  /** The Friedman and Nemenyi tests. */
  ranks(results: Results): Table {
    const { ranking } = compare(results);
    const rows = ranking?.meanRanks.map((rank, pipelineIndex) => [
      formatPipelineName(results.setup.pipelines[pipelineIndex]),
      ...[rank, ranking.criticalDifference, ranking.statistic, ranking.p].map(roundCell),
    ]);
    return { columns: ['pipeline', 'mean_rank', 'critical_difference', 'friedman_statistic', 'p'], rows: rows ?? [] };
  },
};
