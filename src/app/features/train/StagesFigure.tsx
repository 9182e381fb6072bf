import { useCallback, useState } from 'react';
import type { TransformStage } from '../../../numerics/svm/transform-stage.ts';
import type { LabelClass } from '../../../project/labels/log.ts';
import { Figure } from '../../charts/Figure.tsx';
import { buildStagesFigure } from '../../charts/figures/training-figures.ts';
import type { Palette } from '../../charts/options.ts';
import { Segmented } from '../../components/controls.tsx';

const VIEW_OPTIONS = [
  ['map', 'Main axes'],
  ['values', 'Values'],
] as const;

export function StagesFigure({
  stages,
  classes,
}: {
  stages: readonly [TransformStage, TransformStage];
  classes: readonly LabelClass[];
}) {
  const [view, setView] = useState<'map' | 'values'>('map');
  const buildFigure = useCallback(
    (palette: Palette) => buildStagesFigure(palette, stages, classes, view),
    [stages, classes, view],
  );
  return (
    <Figure
      title="The labeled series before and after reshaping"
      height={260}
      draw={buildFigure}
      controls={<Segmented<typeof view> label="Show as" value={view} options={VIEW_OPTIONS} onChange={setView} />}
    >
      P is the map that the model has learned. The classes’ overlap went from {stages[0].overlap.toFixed(2)} to{' '}
      {stages[1].overlap.toFixed(2)}. It is 0 when each class lies at right angles to the others.
    </Figure>
  );
}
