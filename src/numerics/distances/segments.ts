import { gatherPoints, getEvenlySpacedRows, type Points } from '../points.ts';

const SAMPLE_SIZES = { queries: 12, references: 600 };
const MIN_COUNTS = { rows: 300, segments: 8 };

/** Returns early once the sum exceeds `limit`. */
function computeSquaredDistanceUpTo({ values, width }: Points, a: number, b: number, limit: number): number {
  let total = 0;
  for (let column = 0; column < width && total <= limit; column++) {
    const difference = values[a * width + column] - values[b * width + column];
    total += difference * difference;
  }
  return total;
}

/** Sums adjacent pairs of values, scaled so that no distance increases. */
function halveWidth({ count, width, values }: Points): Points {
  const half = Math.ceil(width / 2);
  const sums = new Float64Array(count * half);
  for (let row = 0; row < count; row++)
    for (let column = 0; column < width; column++)
      sums[row * half + (column >> 1)] += Math.SQRT1_2 * values[row * width + column];
  return { count, width: half, channels: 1, values: sums };
}

/**
 * The number of values to sum into each segment of a sketch. Longer segments make each bound cheaper and looser, so
 * the fraction of pairs that would need an exact distance is estimated on a sample. The choice affects only speed.
 */
export function chooseSketchSegmentLength(
  points: Points,
  estimateSeconds: (width: number, exactFraction: number) => number,
): number {
  if (points.count < MIN_COUNTS.rows || points.width < 2 * MIN_COUNTS.segments) return 1;
  let sample = gatherPoints(
    points,
    getEvenlySpacedRows(points, Math.min(SAMPLE_SIZES.references, points.count / 4) | 0),
  );
  const { count } = sample;
  const queries = getEvenlySpacedRows(sample, SAMPLE_SIZES.queries);
  const nearest = queries.map((query) => {
    let minSquared = Infinity;
    for (let row = 0; row < count; row++)
      if (row !== query) minSquared = Math.min(minSquared, computeSquaredDistanceUpTo(sample, query, row, minSquared));
    return minSquared;
  });
  let best = { length: 1, seconds: estimateSeconds(sample.width, 0) };
  for (let length = 2; sample.width >= 2 * MIN_COUNTS.segments; length *= 2) {
    sample = halveWidth(sample);
    let unprunedCount = 0;
    queries.forEach((query, i) => {
      for (let row = 0; row < count; row++)
        unprunedCount += Number(computeSquaredDistanceUpTo(sample, query, row, nearest[i]) <= nearest[i]);
    });
    // Each query and its nearest row pass at any length.
    const seconds = estimateSeconds(sample.width, (unprunedCount - 2 * queries.length) / (count * queries.length));
    if (seconds >= best.seconds) break;
    best = { length, seconds };
  }
  return best.length;
}
