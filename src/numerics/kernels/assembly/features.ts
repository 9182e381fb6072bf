// Kernels that standardize and project a series' features, and that sort values for its quantiles.

/** `out[rank] = key`, for distinct keys. Ranking by counting is branch-free. Keys are padded to 8 with the maximum. */
export function sortByCounting(keys: usize, count: i32, out: usize): void {
  const bytes = (((count as usize) + 7) >> 3) << 5;
  for (let offset: usize = 0; offset < bytes; offset += 32) {
    const low = v128.load(keys + offset);
    const high = v128.load(keys + offset, 16);
    let lowRanks = i32x4.splat(0);
    let highRanks = lowRanks;
    for (let otherOffset: usize = 0; otherOffset < bytes; otherOffset += 8) {
      const first = v128.load32_splat(keys + otherOffset);
      const second = v128.load32_splat(keys + otherOffset, 4);
      lowRanks = i32x4.sub(lowRanks, i32x4.add(i32x4.gt_s(low, first), i32x4.gt_s(low, second)));
      highRanks = i32x4.sub(highRanks, i32x4.add(i32x4.gt_s(high, first), i32x4.gt_s(high, second)));
    }
    inline.always(scatterKeys(out, lowRanks, keys + offset));
    inline.always(scatterKeys(out, highRanks, keys + offset + 16));
  }
}

function scatterKeys(out: usize, ranks: v128, keys: usize): void {
  store<i32>(out + ((i32x4.extract_lane(ranks, 0) as usize) << 2), load<i32>(keys));
  store<i32>(out + ((i32x4.extract_lane(ranks, 1) as usize) << 2), load<i32>(keys, 4));
  store<i32>(out + ((i32x4.extract_lane(ranks, 2) as usize) << 2), load<i32>(keys, 8));
  store<i32>(out + ((i32x4.extract_lane(ranks, 3) as usize) << 2), load<i32>(keys, 12));
}

/** Writes `(value - centre) * gain`, clamped to ±`clip`, from float64 as float32. `count` is even. */
export function standardScores(values: usize, centres: usize, gains: usize, clip: f64, count: i32, out: usize): void {
  const upperLimit = f64x2.splat(clip);
  const lowerLimit = f64x2.splat(-clip);
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 16) {
    const score = f64x2.mul(
      f64x2.sub(v128.load(values + offset), v128.load(centres + offset)),
      v128.load(gains + offset),
    );
    v128.store64_lane(
      out + (offset >> 1),
      f32x4.demote_f64x2_zero(f64x2.pmax(lowerLimit, f64x2.pmin(upperLimit, score))),
      0,
    );
  }
}

/** Four float32 rows of `depth` values times `columns` (a multiple of 8), packed as panels of `depth` rows of 8. */
export function projectFour(rows: usize, depth: i32, panels: usize, columns: i32, out: usize): void {
  const step = (depth as usize) << 2;
  const rowBytes = (columns as usize) << 2;
  for (let column: usize = 0; column < rowBytes; column += 32) {
    let a0 = f32x4.splat(0);
    let a1 = a0;
    let b0 = a0;
    let b1 = a0;
    let c0 = a0;
    let c1 = a0;
    let d0 = a0;
    let d1 = a0;
    for (let address = rows; address < rows + step; address += 4, panels += 32) {
      const low = v128.load(panels);
      const high = v128.load(panels, 16);
      let value = v128.load32_splat(address);
      a0 = f32x4.add(a0, f32x4.mul(value, low));
      a1 = f32x4.add(a1, f32x4.mul(value, high));
      value = v128.load32_splat(address + step);
      b0 = f32x4.add(b0, f32x4.mul(value, low));
      b1 = f32x4.add(b1, f32x4.mul(value, high));
      value = v128.load32_splat(address + 2 * step);
      c0 = f32x4.add(c0, f32x4.mul(value, low));
      c1 = f32x4.add(c1, f32x4.mul(value, high));
      value = v128.load32_splat(address + 3 * step);
      d0 = f32x4.add(d0, f32x4.mul(value, low));
      d1 = f32x4.add(d1, f32x4.mul(value, high));
    }
    inline.always(storeEight(out + column, a0, a1));
    inline.always(storeEight(out + column + rowBytes, b0, b1));
    inline.always(storeEight(out + column + 2 * rowBytes, c0, c1));
    inline.always(storeEight(out + column + 3 * rowBytes, d0, d1));
  }
}

function storeEight(address: usize, low: v128, high: v128): void {
  v128.store(address, low);
  v128.store(address, high, 16);
}
