/** `target = targetFactor * target + otherFactor * other`, over an even number of float64 values. */
export function mix(target: usize, targetFactor: f64, other: usize, otherFactor: f64, width: i32): void {
  const targetFactors = f64x2.splat(targetFactor);
  const otherFactors = f64x2.splat(otherFactor);
  for (let offset: usize = 0; offset < (width as usize) << 3; offset += 16) {
    v128.store(
      target + offset,
      f64x2.add(
        f64x2.mul(v128.load(target + offset), targetFactors),
        f64x2.mul(v128.load(other + offset), otherFactors),
      ),
    );
  }
}

/** Adds `weight * (row - origin)` to `first`, and `weight * (row - origin)^2` to `second`. `width` is even. */
export function addMoments(row: usize, origin: usize, weight: f64, width: i32, first: usize, second: usize): void {
  const weightLanes = f64x2.splat(weight);
  for (let offset: usize = 0; offset < (width as usize) << 3; offset += 16) {
    const difference = f64x2.sub(v128.load(row + offset), v128.load(origin + offset));
    const weightedDifference = f64x2.mul(weightLanes, difference);
    v128.store(first + offset, f64x2.add(v128.load(first + offset), weightedDifference));
    v128.store(second + offset, f64x2.add(v128.load(second + offset), f64x2.mul(weightedDifference, difference)));
  }
}

/** The sum of `weights * (a - b)^2` over a multiple of 8 values. It stops early once past `limit`. */
export function weightedSquared(a: usize, b: usize, weights: usize, width: i32, limit: f64): f64 {
  let total: f64 = 0;
  for (let offset: usize = 0; offset < (width as usize) << 3 && total <= limit; offset += 64) {
    const low = f64x2.add(
      inline.always(computeWeightedPair(a, b, weights, offset)),
      inline.always(computeWeightedPair(a, b, weights, offset + 16)),
    );
    const high = f64x2.add(
      inline.always(computeWeightedPair(a, b, weights, offset + 32)),
      inline.always(computeWeightedPair(a, b, weights, offset + 48)),
    );
    const laneSums = f64x2.add(low, high);
    total += f64x2.extract_lane(laneSums, 0) + f64x2.extract_lane(laneSums, 1);
  }
  return total;
}

function computeWeightedPair(a: usize, b: usize, weights: usize, offset: usize): v128 {
  const difference = f64x2.sub(v128.load(a + offset), v128.load(b + offset));
  return f64x2.mul(f64x2.mul(difference, difference), v128.load(weights + offset));
}
