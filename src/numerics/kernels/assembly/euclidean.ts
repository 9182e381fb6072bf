// Squared Euclidean distance: exact in float64, and bounded from below through 16-bit integer dot products, which
// SIMD multiplies eight at a time. docs/architecture.md derives the bound.
//
// A record holds `width` float64 values, then their sketch: a float32 scale, a float32 offset, 8 spare bytes and the
// values (or the sums of their segments) as int16, padded with zeros to a multiple of 8.

/** Each row is scaled to this norm, so no dot product can overflow 32 bits. */
const SKETCH_NORM: f64 = 32767;
/** The fraction by which the bound is loosened, in exchange for a small rounding term. */
const BOUND_SLACK: f64 = 1.0 / 256;
const FLOAT32_SLACK: f64 = 2e-6;
const MIN_SQUARED_NORM: f64 = 1e-30;
const MAX_SQUARED_NORM: f64 = 1e30;

export function euclideanSquared(a: usize, b: usize, width: i32): f64 {
  const bytes = (width as usize) << 3;
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let byteOffset: usize = 0;
  for (; byteOffset + 64 <= bytes; byteOffset += 64) {
    const d0 = f64x2.sub(v128.load(a + byteOffset), v128.load(b + byteOffset));
    const d1 = f64x2.sub(v128.load(a + byteOffset, 16), v128.load(b + byteOffset, 16));
    const d2 = f64x2.sub(v128.load(a + byteOffset, 32), v128.load(b + byteOffset, 32));
    const d3 = f64x2.sub(v128.load(a + byteOffset, 48), v128.load(b + byteOffset, 48));
    s0 = f64x2.add(s0, f64x2.mul(d0, d0));
    s1 = f64x2.add(s1, f64x2.mul(d1, d1));
    s2 = f64x2.add(s2, f64x2.mul(d2, d2));
    s3 = f64x2.add(s3, f64x2.mul(d3, d3));
  }
  let sum = addLanes(f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3)));
  for (; byteOffset < bytes; byteOffset += 8) {
    const difference = load<f64>(a + byteOffset) - load<f64>(b + byteOffset);
    sum += difference * difference;
  }
  return sum;
}

function addLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function quantizePair(values: usize, centre: usize, factor: v128): v128 {
  const scaled = f64x2.mul(f64x2.sub(v128.load(values), v128.load(centre)), factor);
  // Adding 1.5 * 2^52 leaves the nearest integer in the low 32 bits.
  return f64x2.add(scaled, f64x2.splat(6755399441055744.0));
}

/** Writes the sum of each `length` values of `values - centre`, over the root of `length`: a projection. `length` is even. */
export function sumSegments(values: usize, padded: i32, centre: usize, length: i32, out: usize): void {
  const bytes = (padded as usize) << 3;
  const factor = 1 / Math.sqrt(length as f64);
  for (let byteOffset: usize = 0; byteOffset < bytes; out += 8) {
    let sum = f64x2.splat(0);
    for (const end = min(bytes, byteOffset + ((length as usize) << 3)); byteOffset < end; byteOffset += 16)
      sum = f64x2.add(sum, f64x2.sub(v128.load(values + byteOffset), v128.load(centre + byteOffset)));
    store<f64>(out, factor * inline.always(addLanes(sum)));
  }
}

/** Writes the sketch of `(values - centre) * unit`. Both inputs are padded with zeros to `padded` values. */
export function euclideanSketch(values: usize, padded: i32, centre: usize, unit: f64, sketch: usize): void {
  const norm = Math.sqrt(euclideanSquared(values, centre, padded)) * unit;
  const inRange = norm * norm > MIN_SQUARED_NORM && norm * norm < MAX_SQUARED_NORM;
  const factor = f64x2.splat(inRange ? (unit * SKETCH_NORM) / norm : 0);
  let squares = i32x4.splat(0);
  for (let index: usize = 0; index < (padded as usize); index += 8) {
    const from = values + (index << 3);
    const origin = centre + (index << 3);
    const low = v128.shuffle<i32>(
      quantizePair(from, origin, factor),
      quantizePair(from + 16, origin + 16, factor),
      0,
      2,
      4,
      6,
    );
    const high = v128.shuffle<i32>(
      quantizePair(from + 32, origin + 32, factor),
      quantizePair(from + 48, origin + 48, factor),
      0,
      2,
      4,
      6,
    );
    const integers = i16x8.narrow_i32x4_s(low, high);
    v128.store(sketch + (index << 1), integers, 16);
    squares = i32x4.add(squares, i32x4.dot_i16x8_s(integers, integers));
  }
  const integerNorm = addLanes(
    f64x2.convert_low_i32x4_s(i32x4.add(squares, v128.shuffle<i32>(squares, squares, 2, 3, 0, 1))),
  );
  const step = norm / SKETCH_NORM;
  const offset =
    step * step * ((1 - BOUND_SLACK - FLOAT32_SLACK) * integerNorm - (0.5 * padded) / BOUND_SLACK) - MIN_SQUARED_NORM;
  store<f32>(sketch, inRange ? ((step * Math.sqrt(2 * (1 - BOUND_SLACK))) as f32) : 0);
  // Outside float32's range a row gets no bound, so every pair with it is measured exactly.
  store<f32>(sketch, inRange || norm === 0 ? (offset as f32) : -Infinity, 4);
}

/**
 * Interleaves the sketches of eight records at a time: 8 scales, 8 offsets, then each pair of samples of all 8.
 * A sketch starts `sketchOffset` bytes into its record.
 */
export function euclideanPack(records: usize, sketchOffset: usize, count: i32, padded: i32, panels: usize): void {
  const pairs = (padded as usize) >> 1;
  for (let column: usize = 0; column < (count as usize); column++) {
    const sketch = load<usize>(records + (column << 2)) + sketchOffset;
    const panel = panels + (column >> 3) * (64 + (pairs << 5)) + ((column & 7) << 2);
    store<f32>(panel, load<f32>(sketch));
    store<f32>(panel, load<f32>(sketch, 4), 32);
    for (let pair: usize = 0; pair < pairs; pair++)
      store<i32>(panel + (pair << 5), load<i32>(sketch + (pair << 2), 16), 64);
  }
}

function storeBounds(out: usize, sketch: usize, panel: usize, low: v128, high: v128): void {
  const scale = v128.load32_splat(sketch);
  const offset = v128.load32_splat(sketch, 4);
  const lowDots = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(low), scale), v128.load(panel));
  const highDots = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(high), scale), v128.load(panel, 16));
  v128.store(out, f32x4.sub(f32x4.add(offset, v128.load(panel, 32)), lowDots));
  v128.store(out, f32x4.sub(f32x4.add(offset, v128.load(panel, 48)), highDots), 16);
}

/** Lower bounds of `rows` records (a multiple of 4) against `columns` packed ones (a multiple of 8), in 4 x 8 tiles. */
export function euclideanBounds(
  records: usize,
  sketchOffset: usize,
  rows: i32,
  panels: usize,
  columns: i32,
  padded: i32,
  out: usize,
): void {
  const sketchBytes = (padded as usize) << 1;
  const rowBytes = (columns as usize) << 2;
  for (let column: usize = 0; column < (columns as usize); column += 8) {
    const panel = panels + (column >> 3) * (64 + (sketchBytes << 3));
    for (let row: usize = 0; row < (rows as usize); row += 4) {
      const a = load<usize>(records + (row << 2)) + sketchOffset;
      const b = load<usize>(records + (row << 2), 4) + sketchOffset;
      const c = load<usize>(records + (row << 2), 8) + sketchOffset;
      const d = load<usize>(records + (row << 2), 12) + sketchOffset;
      let a0 = i32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      let cursor = panel;
      let byteOffset: usize = 0;
      do {
        const low = v128.load(cursor, 64);
        const high = v128.load(cursor, 80);
        let pair = v128.load32_splat(a + byteOffset, 16);
        a0 = i32x4.add(a0, i32x4.dot_i16x8_s(pair, low));
        a1 = i32x4.add(a1, i32x4.dot_i16x8_s(pair, high));
        pair = v128.load32_splat(b + byteOffset, 16);
        b0 = i32x4.add(b0, i32x4.dot_i16x8_s(pair, low));
        b1 = i32x4.add(b1, i32x4.dot_i16x8_s(pair, high));
        pair = v128.load32_splat(c + byteOffset, 16);
        c0 = i32x4.add(c0, i32x4.dot_i16x8_s(pair, low));
        c1 = i32x4.add(c1, i32x4.dot_i16x8_s(pair, high));
        pair = v128.load32_splat(d + byteOffset, 16);
        d0 = i32x4.add(d0, i32x4.dot_i16x8_s(pair, low));
        d1 = i32x4.add(d1, i32x4.dot_i16x8_s(pair, high));
        cursor += 32;
        byteOffset += 4;
      } while (byteOffset < sketchBytes);
      const tileAddress = out + row * rowBytes + (column << 2);
      inline.always(storeBounds(tileAddress, a, panel, a0, a1));
      inline.always(storeBounds(tileAddress + rowBytes, b, panel, b0, b1));
      inline.always(storeBounds(tileAddress + 2 * rowBytes, c, panel, c0, c1));
      inline.always(storeBounds(tileAddress + 3 * rowBytes, d, panel, d0, d1));
    }
  }
}
