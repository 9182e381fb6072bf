import { type Progress, scaleProgress } from '../common/parallel.ts';
import type { Label, Prediction } from '../data/label.ts';
import { type RoundSummary, summarizeRound } from '../methods/evaluation/rounds.ts';
import { computeChecksum } from '../numerics/checksum.ts';

/** Summarizes each round from the labels alone, so that an undo also applies here. `predict` is called only for
 * rounds that are not in `cachedSummaries`, and for the round before each. */
export async function reviewRounds(
  labels: readonly Label[],
  maxRoundCount: number,
  pipelineKey: string,
  predict: (labels: Label[], progress: Progress) => Promise<Prediction>,
  cachedSummaries: readonly RoundSummary[],
  progress: Progress,
): Promise<RoundSummary[]> {
  const getRound = (label: Label) => label.round ?? 0;
  const rounds = [...new Set(labels.map(getRound))].sort((a, b) => a - b);
  const getLabelsThrough = (roundIndex: number) => labels.filter((label) => getRound(label) <= rounds[roundIndex]);
  const summaries: RoundSummary[] = [];
  let key = pipelineKey;
  let previous: Prediction | undefined;
  for (const [roundIndex, round] of rounds.entries()) {
    key = computeChecksum(
      JSON.stringify([
        key,
        round,
        labels.filter((label) => getRound(label) === round).map(({ id, label }) => [id, label]),
      ]),
    );
    const roundProgress = scaleProgress(progress, roundIndex / rounds.length, (roundIndex + 1) / rounds.length);
    const summary = cachedSummaries.find((earlier) => earlier.key === key);
    if (summary || roundIndex < rounds.length - maxRoundCount) {
      if (summary) summaries.push(summary);
      previous = undefined;
      continue;
    }
    const before =
      previous ??
      (roundIndex > 0
        ? await predict(getLabelsThrough(roundIndex - 1), scaleProgress(roundProgress, 0, 0.5))
        : undefined);
    previous = await predict(getLabelsThrough(roundIndex), scaleProgress(roundProgress, 0.5, 1));
    summaries.push({ key, round, ...summarizeRound(previous, before) });
  }
  return summaries;
}
