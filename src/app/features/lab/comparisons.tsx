import { useCallback } from 'react';
import { type Comparison, findBaselinePipeline } from '../../../lab/analysis.ts';
import type { Setup } from '../../../lab/setup.ts';
import { type Ranking, SCORE_TIE_TOLERANCE } from '../../../methods/evaluation/friedman.ts';
import { Figure } from '../../charts/Figure.tsx';
import {
  buildCriticalDifferenceFigure,
  buildPairFigure,
  getCriticalDifferenceHeight,
} from '../../charts/figures/lab-figures.ts';
import type { Palette } from '../../charts/options.ts';
import { Menu } from '../../components/controls.tsx';
import { EmptyState, Table } from '../../components/display.tsx';
import { editView, useLab } from './lab.ts';

interface Props {
  setup: Setup;
  names: string[];
  comparison: Comparison;
}

function ScoreRow({ name, scores, names }: { name: string; scores: number[]; names: string[] }) {
  const maxScore = Math.max(...scores);
  return (
    <tr>
      <th scope="row">{name}</th>
      {names.map((pipeline, pipelineIndex) => (
        <td
          key={pipeline}
          className={`numeric ${maxScore - scores[pipelineIndex] <= SCORE_TIE_TOLERANCE ? 'best' : ''}`}
        >
          {Number.isNaN(scores[pipelineIndex]) ? '' : scores[pipelineIndex].toFixed(3)}
        </td>
      ))}
    </tr>
  );
}

export function MeansTable({ names, comparison: { over, rows, means, wins, scoredRowCount, seedDescription } }: Props) {
  return (
    <section className="panel stack tight">
      <h2>Mean accuracy, over {seedDescription}</h2>
      <Table label="Mean accuracy" className="means">
        <thead>
          <tr>
            <th>{over === 'budgets' ? 'Budget' : 'Data set'}</th>
            {names.map((name) => (
              <th key={name} className="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <ScoreRow key={row.name} {...row} names={names} />
          ))}
        </tbody>
        <tfoot>
          <ScoreRow name="Mean" scores={means} names={names} />
          <tr>
            <th scope="row">Wins against random</th>
            {names.map((name, pipelineIndex) => (
              <td key={name} className="numeric">
                {wins[pipelineIndex] === undefined ? '–' : `${wins[pipelineIndex]} of ${scoredRowCount}`}
              </td>
            ))}
          </tr>
        </tfoot>
      </Table>
    </section>
  );
}

export function PairComparison({ setup, names, comparison }: Props) {
  const [x, y] = useLab(({ view }) => view.pair) ?? [findBaselinePipeline(setup, 0) ?? names.length - 1, 0];
  const buildFigure = useCallback(
    (palette: Palette) => buildPairFigure(palette, names, comparison, [x, y]),
    [names, comparison, x, y],
  );
  if (names.length < 2) return <EmptyState title="A pair needs two pipelines">Add another, and run again.</EmptyState>;
  const options = names.map((name, pipelineIndex) => [`${pipelineIndex}`, name] as const);
  const pairCount = comparison.rows.filter(({ scores }) => !Number.isNaN(scores[x] + scores[y])).length;
  const countWins = (a: number, b: number) =>
    comparison.rows.filter(({ scores }) => scores[a] > scores[b] + SCORE_TIE_TOLERANCE).length;
  return (
    <>
      <div className="row">
        <Menu
          aria-label="Vertical axis"
          value={`${y}`}
          options={options}
          onChange={(pipelineIndex) => editView({ pair: [x, Number(pipelineIndex)] })}
        />
        against
        <Menu
          aria-label="Horizontal axis"
          value={`${x}`}
          options={options}
          onChange={(pipelineIndex) => editView({ pair: [Number(pipelineIndex), y] })}
        />
      </div>
      <Figure title={`${names[y]} against ${names[x]}`} height={440} draw={buildFigure}>
        Of {pairCount} {comparison.over}, {names[y]} is ahead on {countWins(y, x)} and behind on {countWins(x, y)}.
      </Figure>
    </>
  );
}

function RankFigure({ names, ranking, over }: { names: string[]; ranking: Ranking; over: Comparison['over'] }) {
  const buildFigure = useCallback(
    (palette: Palette) => buildCriticalDifferenceFigure(palette, names, ranking),
    [names, ranking],
  );
  const { statistic, p } = ranking;
  return (
    <Figure title={`Mean rank over ${over}`} height={getCriticalDifferenceHeight(ranking)} draw={buildFigure}>
      Friedman test: χ² = {statistic.toFixed(1)}, p {p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}.{' '}
      {p < 0.05
        ? 'A bar joins pipelines that the Nemenyi test cannot tell apart at 95%.'
        : 'It finds no difference between the pipelines at 95%.'}{' '}
      {over === 'budgets' &&
        'Budgets of one data set are not independent trials, so take this as a description of that set alone.'}
    </Figure>
  );
}

export function RankComparison({ names, comparison: { ranking, over } }: Props) {
  if (ranking) return <RankFigure names={names} ranking={ranking} over={over} />;
  return <EmptyState title="Nothing to rank yet">The test needs two pipelines, and results on two {over}.</EmptyState>;
}
