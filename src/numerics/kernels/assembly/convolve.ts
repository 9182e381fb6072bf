// Convolutions with nine taps, `gap` samples apart, four positions at a time. `series` is float32, padded by four gaps
// at its start, and by four gaps and seven samples at its end.

/** If the responses differ by at most this, the region is constant and is counted for no kernel. */
const FLAT_TOLERANCE: f32 = 1e-6;
const LANES = f32x4(0, 1, 2, 3);
const WEIGHT_UNIT: f32 = 8192;

function loadDifference(address: usize, step: usize): v128 {
  return f32x4.sub(v128.load(address + step), v128.load(address));
}

/** Writes adjacent tap differences as pairs of 16-bit integers, and returns their quantization unit. */
function pairSteps(series: usize, bytes: usize, step: usize, pairs: usize): f32 {
  let maxima = f32x4.splat(1e-20);
  for (let offset: usize = 0; offset < bytes + step; offset += 16)
    maxima = f32x4.pmax(maxima, f32x4.abs(inline.always(loadDifference(series + offset, step))));
  maxima = f32x4.pmax(maxima, v128.shuffle<f32>(maxima, maxima, 2, 3, 0, 1));
  const unit = max(f32x4.extract_lane(maxima, 0), f32x4.extract_lane(maxima, 1)) / 32000;
  const factor = f32x4.splat(1 / unit);
  // Adding 1.5 * 2^23 leaves the nearest integer in the low 16 bits.
  const magic = f32x4.splat(12582912);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const first = f32x4.add(f32x4.mul(inline.always(loadDifference(series + offset, step)), factor), magic);
    const second = f32x4.add(f32x4.mul(inline.always(loadDifference(series + offset + step, step)), factor), magic);
    v128.store(pairs + offset, v128.shuffle<i16>(first, second, 0, 8, 2, 10, 4, 12, 6, 14));
  }
  return unit;
}

/** The kernel index is stored in the three low bits, which the weights leave zero, so a maximum is also an argmax. */
function computeResponse(t0: v128, t1: v128, t2: v128, t3: v128, weights: usize): v128 {
  const early = i32x4.add(i32x4.dot_i16x8_s(t0, v128.load(weights)), i32x4.dot_i16x8_s(t1, v128.load(weights, 16)));
  const late = i32x4.add(i32x4.dot_i16x8_s(t2, v128.load(weights, 32)), i32x4.dot_i16x8_s(t3, v128.load(weights, 48)));
  return i32x4.add(i32x4.add(early, late), v128.load(weights, 64));
}

function addToTally(tally: usize, amounts: v128): void {
  v128.store64_lane(tally, f32x4.add(v128.load64_zero(tally), amounts), 0);
}

/** Adds each position's amount, and the amount times `ramp`, to the tally of the kernel indexed by its response. */
function addFourToTallies(tallies: usize, responses: v128, amounts: v128, ramp: v128): void {
  const tallyOffsets = i32x4.shl(v128.and(responses, i32x4.splat(7)), 4);
  const late = f32x4.mul(amounts, ramp);
  inline.always(
    addToTally(tallies + i32x4.extract_lane(tallyOffsets, 0), v128.shuffle<f32>(amounts, late, 0, 4, 1, 5)),
  );
  inline.always(
    addToTally(tallies + 128 + i32x4.extract_lane(tallyOffsets, 1), v128.shuffle<f32>(amounts, late, 1, 5, 1, 5)),
  );
  inline.always(
    addToTally(tallies + 256 + i32x4.extract_lane(tallyOffsets, 2), v128.shuffle<f32>(amounts, late, 2, 6, 3, 7)),
  );
  inline.always(
    addToTally(tallies + 384 + i32x4.extract_lane(tallyOffsets, 3), v128.shuffle<f32>(amounts, late, 3, 7, 3, 7)),
  );
}

/**
 * In each group of 8 kernels, at each position, the argmax kernel adds its response to one tally and the argmin adds 1
 * to another. `out` gets four sums per kernel: each tally, and each tally weighted by a ramp from 0 to 1. A kernel's
 * weights sum to 0, so it is applied to the eight differences between its taps, in integers. Each kernel takes 80
 * bytes: four weight pairs and its index, each repeated four times. `scratch` holds 128 values more than `series`.
 */
export function competeKernels(
  series: usize,
  length: i32,
  gap: i32,
  weights: usize,
  groups: i32,
  scratch: usize,
  out: usize,
): void {
  const step = (gap as usize) << 2;
  const pairs = scratch + 512;
  const unit = f32x4.splat(pairSteps(series, ((length as usize) << 2) + 6 * step, step, pairs) / WEIGHT_UNIT);
  const slope = f32x4.splat(1 / f32(max(1, length - 1)));
  for (let group: usize = 0; group < (groups as usize); group++, weights += 640) {
    memory.fill(scratch, 0, 512);
    for (let position = 0; position < length; position += 4) {
      const address = pairs + ((position as usize) << 2);
      const t0 = v128.load(address);
      const t1 = v128.load(address + 2 * step);
      const t2 = v128.load(address + 4 * step);
      const t3 = v128.load(address + 6 * step);
      let maxima = i32x4.splat(i32.MIN_VALUE);
      let minima = i32x4.splat(i32.MAX_VALUE);
      for (let kernel = weights; kernel < weights + 640; kernel += 160) {
        const first = inline.always(computeResponse(t0, t1, t2, t3, kernel));
        const second = inline.always(computeResponse(t0, t1, t2, t3, kernel + 80));
        maxima = i32x4.max_s(maxima, i32x4.max_s(first, second));
        minima = i32x4.min_s(minima, i32x4.min_s(first, second));
      }
      const positions = f32x4.add(f32x4.splat(f32(position)), LANES);
      const highest = f32x4.mul(f32x4.convert_i32x4_s(v128.and(maxima, i32x4.splat(-8))), unit);
      const lowest = f32x4.mul(f32x4.convert_i32x4_s(v128.and(minima, i32x4.splat(-8))), unit);
      const validMask = v128.and(
        f32x4.lt(positions, f32x4.splat(f32(length))),
        f32x4.gt(f32x4.sub(highest, lowest), f32x4.splat(FLAT_TOLERANCE)),
      );
      const ramp = f32x4.mul(positions, slope);
      inline.always(addFourToTallies(scratch, maxima, v128.and(highest, validMask), ramp));
      inline.always(addFourToTallies(scratch + 8, minima, v128.and(f32x4.splat(1), validMask), ramp));
    }
    for (let address = scratch; address < scratch + 128; address += 16, out += 16)
      v128.store(
        out,
        f32x4.add(
          f32x4.add(v128.load(address), v128.load(address, 128)),
          f32x4.add(v128.load(address, 256), v128.load(address, 384)),
        ),
      );
  }
}

function countLanes(counts: v128): f32 {
  return f32(
    i32x4.extract_lane(counts, 0) +
      i32x4.extract_lane(counts, 1) +
      i32x4.extract_lane(counts, 2) +
      i32x4.extract_lane(counts, 3),
  );
}

/**
 * For each of the 84 kernels with three weights of 2 and six of -1, in lexical order, the fraction of responses above
 * each of its two biases. A response is 3 times (three taps minus a third of all nine). `scratch` holds `length + 3`
 * values.
 */
export function ternaryShares(series: usize, length: i32, gap: i32, biases: usize, scratch: usize, out: usize): void {
  const step = (gap as usize) << 2;
  const bytes = (length as usize) << 2;
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    let sum = f32x4.splat(0);
    for (let tap: usize = 0; tap < 9; tap++) sum = f32x4.add(sum, v128.load(series + offset + tap * step));
    v128.store(scratch + offset, f32x4.div(sum, f32x4.splat(-3)));
  }
  for (let paddingOffset: usize = 0; paddingOffset < 12; paddingOffset += 4)
    store<f32>(scratch + bytes + paddingOffset, -Infinity);
  let feature: usize = 0;
  for (let a = series; a < series + 7 * step; a += step) {
    for (let b = a + step; b < series + 8 * step; b += step) {
      for (let c = b + step; c < series + 9 * step; c += step, feature += 8) {
        const firstBias = f32x4.splat(load<f32>(biases + feature) / 3);
        const secondBias = f32x4.splat(load<f32>(biases + feature, 4) / 3);
        let first = i32x4.splat(0);
        let second = first;
        for (let offset: usize = 0; offset < bytes; offset += 16) {
          const response = f32x4.add(
            f32x4.add(v128.load(a + offset), v128.load(b + offset)),
            f32x4.add(v128.load(c + offset), v128.load(scratch + offset)),
          );
          first = i32x4.sub(first, f32x4.gt(response, firstBias));
          second = i32x4.sub(second, f32x4.gt(response, secondBias));
        }
        store<f32>(out + feature, countLanes(first) / f32(length));
        store<f32>(out + feature, countLanes(second) / f32(length), 4);
      }
    }
  }
}
