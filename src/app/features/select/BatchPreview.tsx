import { useCallback } from 'react';
import { formatDuration } from '../../../common/text-format.ts';
import type { Explanation } from '../../../engine/engine.ts';
import type { SelectorExplanation } from '../../../methods/selectors/selector.ts';
import { Figure } from '../../charts/Figure.tsx';
import {
  buildCoverageFigure,
  buildDecisionFigure,
  buildDendrogramFigure,
} from '../../charts/figures/selection-figures.ts';
import type { Palette } from '../../charts/options.ts';
import { Button } from '../../components/controls.tsx';
import { EmptyState } from '../../components/display.tsx';
import { useBusy } from '../../state/job.ts';
import { previewBatch, usePreview } from './explaining.ts';

const FIGURE_HEIGHT_PX = 196;

interface Props {
  selector: string;
  budget?: number;
}

function CoverageFigure({ explanation, selector, budget }: Props & { explanation: Explanation }) {
  const buildFigure = useCallback(
    (palette: Palette) => {
      const curves = [
        { name: selector, coverage: explanation.coverage },
        { name: 'Random', coverage: explanation.randomCoverage },
      ];
      return buildCoverageFigure(palette, selector === 'Random' ? curves.slice(1) : curves, budget);
    },
    [explanation, selector, budget],
  );
  return (
    <Figure title="Coverage against budget" height={FIGURE_HEIGHT_PX} draw={buildFigure}>
      How much of the variety among the series the picks and labels account for. Where the curve flattens, more labels
      add less.
    </Figure>
  );
}

function ReasonFigure({ reason }: { reason: SelectorExplanation }) {
  const buildFigure = useCallback(
    (palette: Palette) =>
      reason.kind === 'dendrogram' ? buildDendrogramFigure(palette, reason) : buildDecisionFigure(palette, reason),
    [reason],
  );
  return reason.kind === 'dendrogram' ? (
    <Figure title="Ward’s tree, and where it is cut" height={FIGURE_HEIGHT_PX} draw={buildFigure}>
      Alike series join low, and unlike ones high. Each branch that crosses the cut is a group, and gives a pick if it
      has no label.
    </Figure>
  ) : (
    <Figure title="Decision graph" height={FIGURE_HEIGHT_PX + 40} draw={buildFigure}>
      The picks lie towards the top right: they have many neighbours, and are far from any series that has more.
    </Figure>
  );
}

/** Previews the batch that the form would select, and explains it. Recomputed when the form changes. */
export function BatchPreview(props: Props) {
  const { explanation, seconds, current } = usePreview();
  const busy = useBusy();
  if (explanation) {
    return (
      <div className={`stack ${current ? '' : 'outdated'}`} aria-busy={!current}>
        <CoverageFigure {...props} explanation={explanation} />
        {explanation.reason && <ReasonFigure reason={explanation.reason} />}
      </div>
    );
  }
  if (!seconds) return null;
  const action = (
    <Button disabled={busy} onClick={() => previewBatch({ asked: true })}>
      Show the coverage
    </Button>
  );
  return (
    <section className="panel">
      <EmptyState title="Not sure how many to label?" action={action}>
        See how well each budget would cover these series, and why the selector picks what it does. It takes about{' '}
        {formatDuration(seconds.explain)}.
      </EmptyState>
    </section>
  );
}
