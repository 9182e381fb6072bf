import { formatCountWithNoun } from '../../../common/text-format.ts';
import { type CurvePoint, curveOf, describeSeedCount, type Results } from '../../../lab/analysis.ts';
import { Table } from '../../components/display.tsx';
import { useLab } from './lab.ts';

const STATISTICS: Record<string, (point: CurvePoint) => number> = {
  Mean: ({ mean }) => 1 - mean,
  'Standard deviation': ({ deviation }) => deviation,
  Maximum: ({ least: minAccuracy }) => 1 - minAccuracy,
  Minimum: ({ most: maxAccuracy }) => 1 - maxAccuracy,
};

/** Shows statistics of the error rate at the last budget, across seeds. */
export function RunStatistics({ results, names }: { results: Results; names: string[] }) {
  const datasetIndex = useLab(({ view }) => view.dataset);
  const points = names.map(
    (_, pipelineIndex) => curveOf(results, datasetIndex, pipelineIndex).points.at(-1) as CurvePoint,
  );
  const title = `Error with ${formatCountWithNoun(points[0].count, 'label')}, over ${describeSeedCount(results.setup, points, 'run')}`;
  return (
    <section className="panel stack tight">
      <h2>{title}</h2>
      <Table label={title} className="means">
        <thead>
          <tr>
            <th>Pipeline</th>
            {Object.keys(STATISTICS).map((name) => (
              <th key={name} className="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {names.map((pipeline, pipelineIndex) => (
            <tr key={pipeline}>
              <th scope="row">{pipeline}</th>
              {Object.entries(STATISTICS).map(([name, computeStatistic]) => (
                <td key={name} className="numeric">
                  {Number.isNaN(points[pipelineIndex].mean) ? '' : computeStatistic(points[pipelineIndex]).toFixed(4)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </section>
  );
}
