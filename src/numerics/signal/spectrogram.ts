import FFT from 'fft.js';
import { createZeroMatrix, type Matrix } from '../linear/matrix.ts';
import { interpolateGaps, type Signal } from './resampling.ts';

/** The frame length and bands, which are the same for signals of any rate. */
export interface SpectralAnalysis {
  /** The frame duration, in the time unit of the rates. */
  readonly seconds: number;
  /** Band `i` is a triangle from `edges[i]` through `edges[i + 1]` to `edges[i + 2]`. */
  readonly edges: Float64Array;
}

const convertToMel = (hertz: number) => Math.log1p(hertz / 700);

export function createLinearEdges(bandCount: number, maxFrequency: number): Float64Array {
  return new Float64Array(bandCount + 2).map((_, index) => (maxFrequency * index) / (bandCount + 1));
}

export function createMelEdges(bandCount: number, maxFrequency: number): Float64Array {
  return createLinearEdges(bandCount, convertToMel(maxFrequency)).map((mel) => 700 * Math.expm1(mel));
}

/** Hann frames that overlap by half, for signals of one rate. A band's value is its mean power for each hertz. */
export class Spectrograph {
  private readonly fft: FFT;
  private readonly window: Float64Array;
  private readonly frame: Float64Array;
  private readonly complex: Float64Array;
  private readonly powers: Float64Array;
  private readonly bands: { first: number; weights: Float64Array }[];

  constructor({ seconds, edges }: SpectralAnalysis, rate: number) {
    const length = Math.max(4, Math.round(seconds * rate));
    this.fft = new FFT(2 ** (32 - Math.clz32(length - 1)));
    const { size } = this.fft;
    this.window = new Float64Array(length).map((_, index) => Math.sin((Math.PI * index) / length) ** 2);
    this.frame = new Float64Array(size);
    this.complex = new Float64Array(2 * size);
    this.powers = new Float64Array(size / 2 + 1);
    const density = 2 / (rate * 0.375 * length);
    this.bands = Array.from(edges.subarray(2), (_, band) => {
      const [low, middle, high] = edges.subarray(band, band + 3).map((hertz) => (hertz * size) / rate);
      // A band is at least one bin wide. A band above the Nyquist frequency repeats the highest bin.
      const centre = Math.min(middle, size / 2);
      const [left, right] = [Math.max(1, middle - low), Math.max(1, high - middle)];
      const first = Math.max(0, Math.ceil(centre - left));
      const weights = new Float64Array(Math.min(size / 2, Math.floor(centre + right)) + 1 - first).map((_, i) =>
        Math.max(0, 1 - Math.max((centre - first - i) / left, (first + i - centre) / right)),
      );
      const total = weights.reduce((a, b) => a + b);
      return { first, weights: weights.map((weight) => (weight * density) / total) };
    });
  }

  /** A row for each frame. At most `maxFrameCount` frames are taken, evenly spaced, so samples may be skipped. */
  computeSpectrogram(withGaps: Signal, maxFrameCount = Infinity): Matrix {
    const { window, frame, complex, powers, bands } = this;
    const signal = 'readRange' in withGaps ? withGaps : interpolateGaps(withGaps);
    const length = Math.min(window.length, signal.length);
    const lastFrameStart = signal.length - length;
    const result = createZeroMatrix(
      Math.min(maxFrameCount, 1 + Math.ceil((2 * lastFrameStart) / length)),
      bands.length,
    );
    frame.fill(0);
    for (let row = 0, writeIndex = 0; row < result.count; row++) {
      const start = Math.round((row * lastFrameStart) / Math.max(1, result.count - 1));
      const values =
        'readRange' in signal
          ? interpolateGaps(signal.readRange(start, start + length))
          : signal.subarray(start, start + length);
      let mean = 0;
      for (let index = 0; index < length; index++) mean += values[index];
      mean /= length;
      if (length === window.length)
        for (let index = 0; index < length; index++) frame[index] = (values[index] - mean) * window[index];
      else
        for (let index = 0; index < length; index++)
          frame[index] = (values[index] - mean) * Math.sin((Math.PI * (index + 0.5)) / length) ** 2;
      this.fft.realTransform(complex, frame);
      for (let bin = 0; bin < powers.length; bin++)
        powers[bin] = complex[2 * bin] * complex[2 * bin] + complex[2 * bin + 1] * complex[2 * bin + 1];
      for (const { first, weights } of bands) {
        let power = 0;
        for (let i = 0; i < weights.length; i++) power += weights[i] * powers[first + i];
        result.values[writeIndex++] = power;
      }
    }
    return result;
  }
}
