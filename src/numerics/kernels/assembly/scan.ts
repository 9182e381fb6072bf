// Passes over one row of float32 bounds. `columns` is a multiple of 8, and unused columns hold infinity.

function isAnyBelow(address: usize, limit: v128): bool {
  return v128.any_true(v128.or(f32x4.lt(v128.load(address), limit), f32x4.lt(v128.load(address, 16), limit)));
}

/** Lists the columns of the `k` smallest bounds (the lower column wins ties), and returns their count. */
export function least(bounds: usize, columns: i32, k: i32, out: usize): i32 {
  let foundCount = 0;
  let limit: f32 = Infinity;
  for (let group = 0; group < columns; group += 8) {
    if (!inline.always(isAnyBelow(bounds + ((group as usize) << 2), f32x4.splat(limit)))) continue;
    for (let column = group; column < group + 8; column++) {
      const bound = load<f32>(bounds + ((column as usize) << 2));
      if (bound >= limit) continue;
      if (foundCount < k) foundCount++;
      let slot = out + (((foundCount - 1) as usize) << 2);
      for (; slot > out && load<f32>(bounds + (load<usize>(slot - 4) << 2)) > bound; slot -= 4) {
        store<i32>(slot, load<i32>(slot - 4));
      }
      store<i32>(slot, column);
      if (foundCount === k) limit = load<f32>(bounds + (load<usize>(out + (((k - 1) as usize) << 2)) << 2));
    }
  }
  return foundCount;
}

/** Lists the columns whose bound is under `limit`, in order, and returns how many there are. */
export function below(bounds: usize, columns: i32, limit: f32, out: usize): i32 {
  let foundCount: usize = 0;
  const limits = f32x4.splat(limit);
  for (let group = 0; group < columns; group += 8) {
    if (!inline.always(isAnyBelow(bounds + ((group as usize) << 2), limits))) continue;
    for (let column = group; column < group + 8; column++) {
      store<i32>(out + (foundCount << 2), column);
      foundCount += (load<f32>(bounds + ((column as usize) << 2)) < limit) as usize;
    }
  }
  return foundCount as i32;
}

/** Divides each bound by `addend` plus its column's divisor. */
export function divide(bounds: usize, columns: i32, divisors: usize, addend: f32): void {
  const addends = f32x4.splat(addend);
  for (let offset: usize = 0; offset < (columns as usize) << 2; offset += 16) {
    v128.store(
      bounds + offset,
      f32x4.div(v128.load(bounds + offset), f32x4.add(v128.load(divisors + offset), addends)),
    );
  }
}

/** Lists the columns whose bound is under their own limit, in order, and returns how many there are. */
export function belowEach(bounds: usize, columns: i32, limits: usize, out: usize): i32 {
  let foundCount: usize = 0;
  for (let group = 0; group < columns; group += 4) {
    const offset = (group as usize) << 2;
    for (
      let hits = i32x4.bitmask(f32x4.lt(v128.load(bounds + offset), v128.load(limits + offset)));
      hits;
      hits &= hits - 1
    ) {
      store<i32>(out + (foundCount++ << 2), group + ctz(hits));
    }
  }
  return foundCount as i32;
}
