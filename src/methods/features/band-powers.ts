import { computeColumnMoments } from '../../numerics/linear/matrix.ts';
import { createMelEdges, Spectrograph } from '../../numerics/signal/spectrogram.ts';

const MAX_FRAME_LENGTH = 1024;
const MAX_BAND_COUNT = 32;
/** The nominal width of an FFT bin. On the mel scale, it makes the bands even up to bin 4 and geometric above. */
const BIN_WIDTH_HZ = 175;
/** For z-normalised series, so that a flat one has a finite logarithm. */
const POWER_FLOOR = 1e-16;

const getFrameLength = (length: number) => Math.min(MAX_FRAME_LENGTH, length);

export function countBands(length: number): number {
  return Math.max(1, Math.min(MAX_BAND_COUNT, getFrameLength(length) >> 3));
}

/** Returns a function from a series of `length` samples to its log power in each of `bandCount` frequency bands. */
export function createBandPowerExtractor(length: number, bandCount: number): (values: Float64Array) => Float64Array {
  const rate = BIN_WIDTH_HZ * getFrameLength(length);
  const spectrograph = new Spectrograph(
    { seconds: 1 / BIN_WIDTH_HZ, edges: createMelEdges(bandCount, rate / 2) },
    rate,
  );
  return (values) =>
    computeColumnMoments(spectrograph.computeSpectrogram(values)).means.map((power) => Math.log(power + POWER_FLOOR));
}
