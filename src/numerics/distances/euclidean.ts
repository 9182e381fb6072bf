import { roundUp } from '../kernels/kernels.ts';
import type { Distance } from './distance.ts';
import { chooseSketchSegmentLength } from './segments.ts';

/** A pair that passes the lower bound needs a non-local memory read, and more pairs pass when k is above 1. */
const RECHECK_COST_FACTOR = 3;

const estimatePairCost = (width: number) => ({ searched: (0.8 + width / 45) * 1e-9, exact: (12 + width / 3) * 1e-9 });

export const euclidean: Distance = {
  id: 'euclidean',
  name: 'Euclidean',
  about: 'Compares series sample by sample. Quick, and right when they are lined up in time.',
  settings: {},
  hasMeans: true,
  cost: ({ width }) => estimatePairCost(width),
  bind(kernels, points, scratch) {
    const paddedWidth = roundUp(points.width, 8);
    const length = chooseSketchSegmentLength(
      points,
      (width, exactFraction) =>
        estimatePairCost(width).searched + RECHECK_COST_FACTOR * exactFraction * estimatePairCost(paddedWidth).exact,
    );
    const sketchWidth = roundUp(paddedWidth / length, 8);
    const sketchOffset = 8 * paddedWidth;
    // The segment sums are written to the start of `scratch`, and the rest of it stays zero.
    const origin = scratch + 8 * sketchWidth;
    return {
      sketchBytes: 16 + 2 * sketchWidth,
      packedBytes: 8 + 2 * sketchWidth,
      sketch(record, centre, unit) {
        if (length === 1) return kernels.euclideanSketch(record, paddedWidth, centre, unit, record + sketchOffset);
        kernels.sumSegments(record, paddedWidth, centre, length, scratch);
        kernels.euclideanSketch(scratch, sketchWidth, origin, unit, record + sketchOffset);
      },
      pack: (records, count, packed) => kernels.euclideanPack(records, sketchOffset, count, sketchWidth, packed),
      bounds: (records, rows, packed, count, out) =>
        kernels.euclideanBounds(records, sketchOffset, rows, packed, roundUp(count, 8), sketchWidth, out),
      squared: (a, b) => kernels.euclideanSquared(a, b, paddedWidth),
    };
  },
};
