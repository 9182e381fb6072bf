// Dense float64 algebra. Each sum runs in one fixed order, so an entry never depends on what else is computed.

/** Copies a matrix into panels of 4 columns, each `depth` rows of 4 values. Strides are in values. */
export function packColumns(
  matrix: usize,
  depth: i32,
  columns: i32,
  depthStride: i32,
  columnStride: i32,
  panels: usize,
): void {
  for (let column = 0; column < ((columns + 3) & ~3); column++) {
    const from = matrix + (((min(column, columns - 1) * columnStride) as usize) << 3);
    const to = panels + ((((column >> 2) * depth) as usize) << 5) + (((column & 3) as usize) << 3);
    for (let index = 0; index < depth; index++)
      store<f64>(to + ((index as usize) << 5), load<f64>(from + (((index * depthStride) as usize) << 3)));
  }
}

/** `out[i][j]` is the dot product of the packed columns `left[i]` and `right[j]`. Both counts are multiples of 4. */
export function multiplyPanels(left: usize, rows: i32, right: usize, columns: i32, depth: i32, out: usize): void {
  const panelBytes = (depth as usize) << 5;
  const rowBytes = (columns as usize) << 3;
  for (let row: usize = 0; row < (rows as usize); row += 4) {
    const a = left + (row >> 2) * panelBytes;
    for (let column: usize = 0; column < (columns as usize); column += 4) {
      const b = right + (column >> 2) * panelBytes;
      let s0 = f64x2.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      let s4 = s0;
      let s5 = s0;
      let s6 = s0;
      let s7 = s0;
      for (let offset: usize = 0; offset < panelBytes; offset += 32) {
        const low = v128.load(b + offset);
        const high = v128.load(b + offset, 16);
        let value = v128.load64_splat(a + offset);
        s0 = f64x2.add(s0, f64x2.mul(value, low));
        s1 = f64x2.add(s1, f64x2.mul(value, high));
        value = v128.load64_splat(a + offset, 8);
        s2 = f64x2.add(s2, f64x2.mul(value, low));
        s3 = f64x2.add(s3, f64x2.mul(value, high));
        value = v128.load64_splat(a + offset, 16);
        s4 = f64x2.add(s4, f64x2.mul(value, low));
        s5 = f64x2.add(s5, f64x2.mul(value, high));
        value = v128.load64_splat(a + offset, 24);
        s6 = f64x2.add(s6, f64x2.mul(value, low));
        s7 = f64x2.add(s7, f64x2.mul(value, high));
      }
      const tileAddress = out + row * rowBytes + (column << 3);
      inline.always(storeFour(tileAddress, s0, s1));
      inline.always(storeFour(tileAddress + rowBytes, s2, s3));
      inline.always(storeFour(tileAddress + 2 * rowBytes, s4, s5));
      inline.always(storeFour(tileAddress + 3 * rowBytes, s6, s7));
    }
  }
}

function storeFour(address: usize, low: v128, high: v128): void {
  v128.store(address, low);
  v128.store(address, high, 16);
}

// For the functions below, `count` must be a multiple of 4.

export function dot(a: usize, b: usize, count: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 32) {
    low = f64x2.add(low, f64x2.mul(v128.load(a + offset), v128.load(b + offset)));
    high = f64x2.add(high, f64x2.mul(v128.load(a + offset, 16), v128.load(b + offset, 16)));
  }
  const laneSums = f64x2.add(low, high);
  return f64x2.extract_lane(laneSums, 0) + f64x2.extract_lane(laneSums, 1);
}

/** `a, b = cos a - sin b, sin a + cos b`. */
export function rotate(a: usize, b: usize, cos: f64, sin: f64, count: i32): void {
  const c = f64x2.splat(cos);
  const s = f64x2.splat(sin);
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 16) {
    const x = v128.load(a + offset);
    const y = v128.load(b + offset);
    v128.store(a + offset, f64x2.sub(f64x2.mul(c, x), f64x2.mul(s, y)));
    v128.store(b + offset, f64x2.add(f64x2.mul(s, x), f64x2.mul(c, y)));
  }
}

/** Replaces each value, at most 0, by its exponential, to about 1e-15. The same on every machine, unlike `Math.exp`. */
export function exponentiate(values: usize, count: i32): void {
  const magic = f64x2.splat(6755399441055744.0);
  for (let offset: usize = 0; offset < (count as usize) << 3; offset += 16) {
    const x = f64x2.pmax(v128.load(values + offset), f64x2.splat(-700));
    const shifted = f64x2.add(f64x2.mul(x, f64x2.splat(Math.LOG2E)), magic);
    const binaryExponent = f64x2.sub(shifted, magic);
    const remainder = f64x2.sub(
      f64x2.sub(x, f64x2.mul(binaryExponent, f64x2.splat(0.6931471803691238))),
      f64x2.mul(binaryExponent, f64x2.splat(1.9082149292705877e-10)),
    );
    let sum = f64x2.splat(1.0 / 479001600);
    sum = inline.always(applyHornerSteps(sum, remainder, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320));
    sum = inline.always(applyHornerSteps(sum, remainder, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24));
    sum = inline.always(applyHornerSteps(sum, remainder, 1.0 / 6, 0.5, 1, 1));
    v128.store(values + offset, i64x2.add(sum, i64x2.shl(shifted, 52)));
  }
}

/** Turns `rows` x `columns` dot products into `-gamma` times the squared distances, from the two sides' squared norms. */
export function gaussianExponents(
  dots: usize,
  rows: i32,
  columns: i32,
  leftNorms: usize,
  rightNorms: usize,
  gamma: f64,
): void {
  const factor = f64x2.splat(-gamma);
  for (let row: usize = 0; row < (rows as usize); row++) {
    const left = v128.load64_splat(leftNorms + (row << 3));
    for (let offset: usize = 0; offset < (columns as usize) << 3; offset += 16, dots += 16) {
      const dot = v128.load(dots);
      const squared = f64x2.sub(f64x2.add(left, v128.load(rightNorms + offset)), f64x2.add(dot, dot));
      v128.store(dots, f64x2.mul(factor, f64x2.pmax(squared, f64x2.splat(0))));
    }
  }
}

function applyHornerSteps(sum: v128, x: v128, a: f64, b: f64, c: f64, d: f64): v128 {
  const first = f64x2.add(f64x2.mul(f64x2.add(f64x2.mul(sum, x), f64x2.splat(a)), x), f64x2.splat(b));
  return f64x2.add(f64x2.mul(f64x2.add(f64x2.mul(first, x), f64x2.splat(c)), x), f64x2.splat(d));
}
