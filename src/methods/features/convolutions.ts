import { computeSum, selectByRank } from '../../numerics/arrays.ts';
import { createKernels, reserveMemory, roundUp } from '../../numerics/kernels/kernels.ts';
import type { Random } from '../../numerics/random.ts';
import type { ScaledSeries } from './scales.ts';

const GROUP_COUNT = 4;
const KERNEL_COUNT = 8 * GROUP_COUNT;
const TAPS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const TRIPLES = TAPS.flatMap((a) => TAPS.slice(a + 1).flatMap((b) => TAPS.slice(b + 1).map((c) => [a, b, c])));
const MAX_TAP_GAP = 4;
/** Multiples of this step, modulo 1, form a low-discrepancy sequence. */
export const GOLDEN_RATIO_STEP = (3 - Math.sqrt(5)) / 2;

export const HYDRA_FEATURES_PER_SCALE = 6 * KERNEL_COUNT;
export const PPV_FEATURES_PER_SCALE = 2 * TRIPLES.length;

/** The kernels that one scale is convolved with. */
export interface KernelBank {
  /** Two sets of random kernels that compete, after Hydra (Dempster et al. 2023). */
  readonly weights: Float32Array;
  /** Two biases for each fixed kernel, after MiniRocket (Dempster et al. 2021). */
  readonly biases: Float32Array;
}

function drawRandomKernel(random: Random): number[] {
  const rawWeights = TAPS.map(() => random.drawNormal());
  const centred = rawWeights.map((weight) => weight - computeSum(rawWeights) / TAPS.length);
  // The prefix sums are rounded, because the WebAssembly kernel stores the weights in that form.
  const roundPrefixSum = (taps: number) =>
    (8 * Math.round((computeSum(centred.slice(0, taps)) * WEIGHT_UNIT) / 8 / computeSum(centred.map(Math.abs)))) /
    WEIGHT_UNIT;
  return TAPS.map((tap) => roundPrefixSum(tap + 1) - roundPrefixSum(tap));
}

/** `drawExample` returns this scale of a random series. A bias is a quantile of one example's responses. */
export function drawKernelBank(scaleIndex: number, drawExample: () => ScaledSeries, random: Random): KernelBank {
  const biases = TRIPLES.flatMap((triple, kernel) => {
    const { values, gap } = drawExample();
    const responses = new Float64Array(values.length);
    for (const tap of TAPS) {
      const weight = triple.includes(tap) ? 2 : -1;
      for (let index = 0; index < values.length; index++)
        responses[index] += weight * values[Math.max(0, Math.min(values.length - 1, index + (tap - 4) * gap))];
    }
    // A small offset keeps rounding error from deciding the comparison in a constant region.
    return [1, 2].map((biasNumber) => {
      const fraction = ((scaleIndex * PPV_FEATURES_PER_SCALE + 2 * kernel + biasNumber) * GOLDEN_RATIO_STEP) % 1;
      return selectByRank(responses, Math.floor(fraction * values.length)) + 1e-5;
    });
  });
  return {
    weights: Float32Array.from(Array.from({ length: 2 * KERNEL_COUNT }, () => drawRandomKernel(random)).flat()),
    biases: Float32Array.from(biases),
  };
}

/** The size of each kernel for `competeKernels`, in 32-bit words, and the fixed-point value of a weight of 1. */
const KERNEL_WORDS = 20;
const WEIGHT_UNIT = 8192;
const SET_WORDS = KERNEL_COUNT * KERNEL_WORDS;
const BANK_WORDS = 2 * SET_WORDS + PPV_FEATURES_PER_SCALE;

/** Packs `weights` as pairs of weights for the differences between taps, each a multiple of 8. */
function packKernels(weights: Float32Array, words: Int32Array): void {
  for (let kernel = 0; kernel < 2 * KERNEL_COUNT; kernel++) {
    const taps = weights.subarray(kernel * TAPS.length, (kernel + 1) * TAPS.length);
    const getStepWeight = (step: number) => -computeSum(taps.subarray(0, step + 1)) * WEIGHT_UNIT;
    const packedPairs = [0, 2, 4, 6].map((step) => (getStepWeight(step) & 0xffff) | (getStepWeight(step + 1) << 16));
    for (const [index, word] of [...packedPairs, kernel % 8].entries())
      words.fill(word, kernel * KERNEL_WORDS + 4 * index, kernel * KERNEL_WORDS + 4 * index + 4);
  }
}

/** Stores the banks in WebAssembly memory. Offsets are in 32-bit words. */
export class Convolver {
  private readonly kernels = createKernels();
  private readonly memory: Float32Array;
  private readonly out: number;
  private readonly series: number;
  private readonly work: number;

  constructor(banks: readonly KernelBank[], maxLength: number) {
    const paddedLength = roundUp(maxLength + 8 * MAX_TAP_GAP + 7, 4);
    this.out = banks.length * BANK_WORDS;
    this.series = this.out + PPV_FEATURES_PER_SCALE;
    this.work = this.series + paddedLength;
    this.memory = new Float32Array(reserveMemory(this.kernels, 4 * (this.work + paddedLength + 128)));
    banks.forEach(({ weights, biases }, bank) => {
      const start = bank * BANK_WORDS;
      packKernels(weights, new Int32Array(this.memory.buffer, 4 * start));
      this.memory.set(biases, start + 2 * SET_WORDS);
    });
  }

  /** Writes a scale's Hydra features and PPV (proportion of positive values) features into `row` at these offsets. */
  writeFeatures(
    { values, gap }: ScaledSeries,
    bank: number,
    row: Float64Array,
    hydraOffset: number,
    ppvOffset: number,
  ): void {
    const { kernels, memory, out, series, work } = this;
    const { length } = values;
    const [start, bankOffset] = [series + 4 * gap, bank * BANK_WORDS];
    const runKernelSet = (set: number, leftPadding: number, rightPadding: number) => {
      memory.fill(leftPadding, series, start).fill(rightPadding, start + length, start + length + 4 * gap + 7);
      kernels.competeKernels(
        4 * series,
        length,
        gap,
        4 * (bankOffset + set * SET_WORDS),
        GROUP_COUNT,
        4 * work,
        4 * out,
      );
    };
    const computeClampedRoot = (tally: number) => (tally > 0 ? Math.sqrt(tally) : 0);
    memory.set(values, start);

    // Set 0 is zero-padded and sums over the whole series. Set 1 is edge-padded and has early and late weighted sums.
    let writeIndex = hydraOffset;
    runKernelSet(0, 0, 0);
    for (let index = out; index < out + 4 * KERNEL_COUNT; index += 2)
      row[writeIndex++] = computeClampedRoot(memory[index]);
    runKernelSet(1, values[0], values[length - 1]);
    for (let index = out; index < out + 4 * KERNEL_COUNT; index += 2) {
      row[writeIndex++] = computeClampedRoot(memory[index + 1]);
      row[writeIndex++] = computeClampedRoot(memory[index] - memory[index + 1]);
    }
    kernels.ternaryShares(4 * series, length, gap, 4 * (bankOffset + 2 * SET_WORDS), 4 * work, 4 * out);
    for (let index = 0; index < PPV_FEATURES_PER_SCALE; index++) row[ppvOffset + index] = memory[out + index];
  }
}
