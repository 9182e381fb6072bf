import { useCallback } from 'react';
import { CONVERGENCE_TEXT, hasConverged, type RoundSummary } from '../../../methods/evaluation/rounds.ts';
import { Figure } from '../../charts/Figure.tsx';
import { buildRoundsFigure } from '../../charts/figures/training-figures.ts';
import type { Palette } from '../../charts/options.ts';
import { useSession } from '../../state/session.ts';

export function RoundsFigure({ rounds }: { rounds: readonly RoundSummary[] }) {
  const classes = useSession(({ labels }) => labels.classes);
  const buildFigure = useCallback((palette: Palette) => buildRoundsFigure(palette, rounds), [rounds]);
  const laterClasses = rounds
    .slice(1)
    .flatMap(({ newClasses, labels }) =>
      classes.filter(({ id }) => newClasses.includes(id)).map(({ name }) => `${name} by ${labels} labels`),
    );
  return (
    <Figure title="What each round changed" height={190} draw={buildFigure}>
      {laterClasses.length
        ? `Classes found later: ${laterClasses.join(', ')}.`
        : 'No class was found after the first round shown.'}{' '}
      {hasConverged(rounds) ? CONVERGENCE_TEXT : 'More labels may still change the outcome.'}
    </Figure>
  );
}
