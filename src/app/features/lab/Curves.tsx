import { useCallback, useMemo } from 'react';
import { formatCount } from '../../../common/text-format.ts';
import {
  countRoundsPerBudget,
  curveOf,
  describeSeedCount,
  findRandomCounterpart,
  labelsNeeded,
  type Results,
} from '../../../lab/analysis.ts';
import { getSlotColor } from '../../../project/labels/classes.ts';
import { Figure } from '../../charts/Figure.tsx';
import { buildCurvesFigure } from '../../charts/figures/curves-figure.ts';
import type { Palette } from '../../charts/options.ts';
import { Segmented } from '../../components/controls.tsx';
import { ClassTag } from '../../components/display.tsx';
import { editView, useLab } from './lab.ts';
import { RunStatistics } from './RunStatistics.tsx';

export function LearningCurves({ results, names: pipelineNames }: { results: Results; names: string[] }) {
  const { setup } = results;
  const view = useLab((lab) => lab.view);
  const { name, poolSize } = setup.datasets[view.dataset];
  const curves = useMemo(
    () => pipelineNames.map((_, pipelineIndex) => curveOf(results, view.dataset, pipelineIndex)),
    [results, pipelineNames, view.dataset],
  );
  // The default target is the highest whole percentage that every pipeline reaches.
  const commonAccuracy = Math.min(...curves.map(({ points }) => Math.max(0, ...points.map(({ mean }) => mean || 0))));
  const targetText = view.target ?? String(Math.floor(100 * commonAccuracy) || '');
  const target = Number.parseFloat(targetText.replace(',', '.')) / 100 || undefined;
  const requiredLabelCounts = curves.map((curve) => (target === undefined ? undefined : labelsNeeded(curve, target)));
  const measure = view.measure ?? (setup.rounds ? 'error' : 'accuracy');
  const buildFigure = useCallback(
    (palette: Palette) =>
      buildCurvesFigure(palette, {
        names: pipelineNames,
        curves,
        poolSize,
        target,
        measure,
        rounds: countRoundsPerBudget(setup, view.dataset),
      }),
    [pipelineNames, curves, poolSize, target, measure, setup, view.dataset],
  );

  function formatRequiredLabels(pipelineIndex: number): string {
    // The baseline must use the same model, or the ratio would attribute the model's gain to the selector.
    const [count, randomCount] = [
      requiredLabelCounts[pipelineIndex],
      requiredLabelCounts[findRandomCounterpart(setup, pipelineIndex) ?? -1],
    ];
    if (count === undefined) return target === undefined ? '…' : 'not reached';
    if (count === curves[pipelineIndex].points[0].count) return `${formatCount(count)} or fewer`;
    return `${formatCount(count)}${randomCount && randomCount > 1.1 * count ? ` (random needs ${(randomCount / count).toFixed(1)} times as many)` : ''}`;
  }

  return (
    <>
      <Figure
        title={`Learning curves: ${name}`}
        height={400}
        draw={buildFigure}
        controls={
          <Segmented
            label="Measure"
            value={measure}
            options={[
              ['accuracy', 'Accuracy'],
              ['error', 'Error'],
            ]}
            onChange={(selectedMeasure) => editView({ measure: selectedMeasure })}
          />
        }
      >
        Mean {measure} on series that were kept apart, over{' '}
        {describeSeedCount(
          setup,
          curves.flatMap(({ points }) => points),
        )}
        . A band is one standard deviation either side.
      </Figure>
      <section className="panel stack tight needed">
        <h2>
          <label className="row">
            Labels needed for an accuracy of
            <input
              aria-label="Accuracy to reach, in percent"
              size={4}
              inputMode="decimal"
              value={targetText}
              onChange={(event) => editView({ target: event.target.value })}
            />
            %
          </label>
        </h2>
        <ul className="row wrap">
          {pipelineNames.map((pipeline, pipelineIndex) => (
            <li key={pipeline} className="row">
              <ClassTag name={pipeline} color={getSlotColor(pipelineIndex)} />
              <strong>{formatRequiredLabels(pipelineIndex)}</strong>
            </li>
          ))}
        </ul>
      </section>
      <RunStatistics results={results} names={pipelineNames} />
    </>
  );
}
