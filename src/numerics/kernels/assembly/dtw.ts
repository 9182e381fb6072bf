// Dynamic time warping within a band, on the squared differences of all channels together.
//
// A record's sketch is three float32 arrays of `padded` values: the series, and its upper and lower envelopes.

const MAX_MAGNITUDE: f64 = 1e15;
/** Envelopes are widened by this fraction, which covers the rounding of both series to float32. */
const ROUNDING_MARGIN: f64 = 3e-7;

function loadScaled(values: usize, index: i32, origin: f64, unit: f64): f64 {
  return max(-MAX_MAGNITUDE, min(MAX_MAGNITUDE, (load<f64>(values + ((index as usize) << 3)) - origin) * unit));
}

/** Writes, for each sample, the maximum of `sign` times the samples within `radius`. `queue` holds `length` i32s. */
function writeEnvelope(values: usize, length: i32, radius: i32, sign: f32, out: usize, queue: usize): void {
  let head = queue;
  let tail = queue;
  for (let index = 0; index < length + radius; index++) {
    if (index < length) {
      const value = sign * load<f32>(values + ((index as usize) << 2));
      while (tail > head && sign * load<f32>(values + (load<usize>(tail - 4) << 2)) <= value) tail -= 4;
      store<i32>(tail, index);
      tail += 4;
    }
    if (index < radius) continue;
    if (load<i32>(head) < index - 2 * radius) head += 4;
    const extremum = load<f32>(values + (load<usize>(head) << 2)) as f64;
    store<f32>(out + (((index - radius) as usize) << 2), (extremum + sign * ROUNDING_MARGIN * abs(extremum)) as f32);
  }
}

export function dtwSketch(
  record: usize,
  length: i32,
  channels: i32,
  padded: i32,
  radius: i32,
  centre: usize,
  unit: f64,
  scratch: usize,
): void {
  const arrayBytes = (padded as usize) << 2;
  const sketch = record + 2 * arrayBytes;
  memory.fill(sketch, 0, 3 * arrayBytes);
  for (let start = 0; start < channels * length; start += length) {
    // One origin for the whole channel: an origin that moved with time would change the warped distance.
    const origin = load<f64>(centre + ((start as usize) << 3));
    const values = sketch + ((start as usize) << 2);
    for (let index = 0; index < length; index++)
      store<f32>(values + ((index as usize) << 2), loadScaled(record, start + index, origin, unit) as f32);
    writeEnvelope(values, length, radius, 1, values + arrayBytes, scratch);
    writeEnvelope(values, length, radius, -1, values + 2 * arrayBytes, scratch);
  }
}

function computeSquaredExcess(values: usize, sketch: usize, arrayBytes: usize): v128 {
  const value = v128.load(values);
  const clamped = f32x4.pmax(f32x4.pmin(value, v128.load(sketch + arrayBytes)), v128.load(sketch + 2 * arrayBytes));
  const excess = f32x4.sub(value, clamped);
  return f32x4.mul(excess, excess);
}

function sumLanes(lanes: v128): f32 {
  return (
    f32x4.extract_lane(lanes, 0) +
    f32x4.extract_lane(lanes, 1) +
    f32x4.extract_lane(lanes, 2) +
    f32x4.extract_lane(lanes, 3)
  );
}

/** LB_Keogh (Keogh and Ratanamahatana 2005) in both directions. `references` lists records. */
export function dtwBounds(
  records: usize,
  rows: i32,
  references: usize,
  count: i32,
  columns: i32,
  padded: i32,
  out: usize,
): void {
  const arrayBytes = (padded as usize) << 2;
  const shrink: f32 = 1 - f32(1e-7) * f32(padded + 16);
  for (let column: usize = 0; column < (count as usize); column++) {
    const b = load<usize>(references + (column << 2)) + 2 * arrayBytes;
    for (let row: usize = 0; row < (rows as usize); row++) {
      const a = load<usize>(records + (row << 2)) + 2 * arrayBytes;
      let forward = f32x4.splat(0);
      let backward = forward;
      for (let offset: usize = 0; offset < arrayBytes; offset += 16) {
        forward = f32x4.add(forward, inline.always(computeSquaredExcess(a + offset, b + offset, arrayBytes)));
        backward = f32x4.add(backward, inline.always(computeSquaredExcess(b + offset, a + offset, arrayBytes)));
      }
      store<f32>(out + ((row * columns + column) << 2), max(sumLanes(forward), sumLanes(backward)) * shrink - 1e-30);
    }
  }
}

/**
 * Exact up to `limit`, and infinity above it. Cells above `limit` are pruned: each row starts at the first unpruned
 * cell of the previous row and stops soon after its last. `scratch` holds `length + 2` float64 values.
 */
export function dtwSquared(
  a: usize,
  b: usize,
  length: i32,
  channels: i32,
  radius: i32,
  limit: f64,
  scratch: usize,
): f64 {
  const channelBytes = (length as usize) << 3;
  const allBytes = channelBytes * channels;
  const band = (radius as usize) << 3;
  // Costs are kept in one vector lane, as the SIMD minimum is one instruction and the scalar minimum is several.
  const infiniteCost = f64x2.splat(Infinity);
  // `scratch + 8 + j` holds column j of the previous row, which is unpruned from `first` to `end` (exclusive).
  let first: usize = 0;
  let end: usize = 0;
  for (let i: usize = 0; i < channelBytes; i += 8) {
    const stop = min(channelBytes, i + band + 8);
    let j = i > band ? max(first, i - band) : first;
    let diagonal = i === 0 ? f64x2.splat(0) : j > first && j <= end ? v128.load64_zero(scratch + j) : infiniteCost;
    let left = infiniteCost;
    const start = j;
    const sample = v128.load64_zero(a + i);
    for (; j < stop; j += 8) {
      const up = j < end ? v128.load64_zero(scratch + j, 8) : infiniteCost;
      let difference = f64x2.sub(sample, v128.load64_zero(b + j));
      let cost = f64x2.mul(difference, difference);
      for (let channel = channelBytes; channel < allBytes; channel += channelBytes) {
        difference = f64x2.sub(v128.load64_zero(a + channel + i), v128.load64_zero(b + channel + j));
        cost = f64x2.add(cost, f64x2.mul(difference, difference));
      }
      left = f64x2.add(cost, f64x2.pmin(f64x2.pmin(diagonal, up), left));
      if (j >= end && f64x2.extract_lane(left, 0) > limit) break;
      v128.store64_lane(scratch + j, left, 0, 8);
      diagonal = up;
    }
    for (end = j; end > start && load<f64>(scratch + end) > limit; ) end -= 8;
    if (end === start) return Infinity;
    for (first = start; load<f64>(scratch + first, 8) > limit; ) first += 8;
  }
  return end === channelBytes ? load<f64>(scratch + end) : Infinity;
}
