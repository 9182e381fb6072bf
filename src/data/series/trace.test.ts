import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { type ByteRequests, createByteStore, readBytes, runRequests, runRequestsAsync } from '../samples/byte-store.ts';
import { EMPTY_PYRAMID, requestExtendedPyramid } from '../samples/min-max-pyramid.ts';
import type { SeriesSet } from './series-set.ts';
import { locateSeries, requestTrace } from './trace.ts';

/** One series that views `length` samples from `start` on of interleaved float32 `frames`. */
function createView(
  frames: Float32Array<ArrayBuffer>,
  channelCount: number,
  start: number,
  length: number,
  asBlob = false,
): SeriesSet {
  const store = createByteStore([asBlob ? new Blob([frames]) : new Uint8Array(frames.buffer)]);
  const layout = {
    store,
    encoding: 'f4',
    byteOffset: 0,
    recordLength: channelCount,
    samplesPerRecord: 1,
    length: frames.length / channelCount,
  } as const;
  const channels = Array.from({ length: channelCount }, (_, indexInRecord) => [{ ...layout, indexInRecord }]);
  const views = {
    recordings: [{ length: layout.length, channels }],
    recordingIndices: Int32Array.of(0),
    starts: Float64Array.of(start),
  };
  return { ids: ['a'], channels: channelCount, offsets: Uint32Array.of(0, length), views };
}

/** Noise on a slow wave, so that every bucket has extrema of its own. */
const createFrames = (valueCount: number) =>
  new Float32Array(valueCount).map((_, index) => 3 * Math.sin(index / 9001) + Math.sin(index * index));

const fraction = fc.integer({ min: 0, max: 1000 }).map((permille) => permille / 1000);

test('a trace equals a plain scan for any view, range, width and state of the pyramid', async () => {
  const noise = createFrames(3 * 300_000);
  const inputs = fc.record({
    recordingLength: fc.oneof(
      fc.integer({ min: 1, max: 600 }),
      fc.integer({ min: 4000, max: 300_000 }),
      fc.constant(2 ** 18),
    ),
    channelCount: fc.integer({ min: 1, max: 3 }),
    view: fc.tuple(fraction, fraction),
    range: fc.tuple(fraction, fraction),
    gap: fc.tuple(fraction, fraction),
    pixelCount: fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 5, max: 900 })),
    buildSteps: fc.array(fraction, { maxLength: 4 }),
  });
  await fc.assert(
    fc.property(inputs, ({ recordingLength, channelCount, view, range, gap, pixelCount, buildSteps }) => {
      const frames = noise.slice(0, recordingLength * channelCount);
      frames.fill(Number.NaN, gap[0] * frames.length, (gap[0] + gap[1] / 3) * frames.length);
      // The view and the range may extend past either end.
      const start = Math.floor((view[0] / 2 - 0.1) * recordingLength);
      const length = Math.ceil((0.1 + view[1]) * recordingLength);
      const [from, to] = [(range[0] / 2 - 0.05) * length, (range[0] / 2 + range[1]) * length];
      const [series, channel] = [createView(frames, channelCount, start, length), channelCount - 1];
      let pyramid = EMPTY_PYRAMID;
      for (const step of buildSteps)
        pyramid = runRequests(
          requestExtendedPyramid(locateSeries(series, 0).recording, pyramid, Math.ceil(step * recordingLength)),
        );

      const trace = runRequests(requestTrace(series, 0, channel, [from, to], pixelCount, pyramid));

      const buckets = [...Map.groupBy(Array(trace.length / 2).keys(), (point) => trace[2 * point])];
      const maxBucketLength = Math.max(1, Math.floor((to - from) / pixelCount));
      expect(buckets.length).toBeLessThanOrEqual(2 * pixelCount + 3);
      expect(buckets[0][0]).toBeLessThanOrEqual(Math.max(0, from));
      const scanRange = (first: number, end: number) => {
        let [min, max] = [Number.NaN, Number.NaN];
        for (let sample = first; sample < end; sample++) {
          const value = frames[(start + sample) * channelCount + channel] ?? Number.NaN;
          if (Number.isNaN(min) || value < min) min = value;
          if (Number.isNaN(max) || value > max) max = value;
        }
        return [min, max];
      };
      const actual = buckets.map(([, points]) =>
        [points[0], points[points.length - 1]].map((point) => trace[2 * point + 1]),
      );
      const bucketEnds = buckets.slice(1).map(([first]) => first);
      expect(bucketEnds.every((end, index) => end - buckets[index][0] <= maxBucketLength)).toBe(true);
      expect(actual.slice(0, -1)).toEqual(bucketEnds.map((end, index) => scanRange(buckets[index][0], end)));
      // The trace does not say where its last bucket ends: after the range, and within a pixel and the series.
      const lastStart = buckets[buckets.length - 1][0];
      const inner = scanRange(lastStart, Math.min(length, Math.ceil(to) + 1));
      const outer = scanRange(lastStart, Math.min(length, lastStart + maxBucketLength));
      const [min, max] = actual[actual.length - 1];
      if (!Number.isNaN(inner[0])) expect(min <= inner[0] && max >= inner[1]).toBe(true);
      if (!Number.isNaN(min)) expect(min >= outer[0] && max <= outer[1]).toBe(true);
    }),
    { seed: 15, numRuns: 200 },
  );
});

test('with a pyramid, a long recording is drawn from a bounded amount of data and keeps a one-sample spike', () => {
  const [length, spikeIndex] = [20_000_003, 12_345_678];
  const frames = new Float32Array(length);
  frames[spikeIndex] = 7;
  const series = createView(frames, 1, 0, length);
  const spill = vi.fn((bytes: Uint8Array) => ({
    size: bytes.length,
    read: (start: number, end: number) => bytes.slice(start, end),
  }));
  let pyramid = EMPTY_PYRAMID;
  while (pyramid.scannedLength < length)
    pyramid = runRequests(requestExtendedPyramid(locateSeries(series, 0).recording, pyramid, 3_000_000, spill));
  expect(spill).toHaveBeenCalled();

  function runAndCountBytes(requests: ByteRequests<Float64Array>) {
    let [byteCount, step] = [0, requests.next()];
    for (; !step.done; step = requests.next(readBytes(step.value))) byteCount += step.value.end - step.value.start;
    return { trace: step.value, byteCount };
  }
  for (let radius = 10; radius < 2 * length; radius *= 3) {
    const range = [Math.max(0, spikeIndex - radius), Math.min(length - 1, spikeIndex + radius)] as const;
    const { trace, byteCount } = runAndCountBytes(requestTrace(series, 0, 0, range, 900, pyramid));
    expect(byteCount).toBeLessThan(2 ** 20);
    const spikeStart = trace[trace.findIndex((value, index) => index % 2 && value === 7) - 1];
    expect(spikeIndex - spikeStart).toBeGreaterThanOrEqual(0);
    expect(spikeIndex - spikeStart).toBeLessThanOrEqual((range[1] - range[0]) / 900);
  }
});

test('a dense set and a Blob give the same trace', async () => {
  const frames = createFrames(5000);
  const values = Float64Array.from([1, 2, 3, ...frames]);
  const dense = { ids: ['short', 'a'], channels: 1, offsets: Uint32Array.of(0, 3, 5003), values };
  for (const pixelCount of [3, 100, 5000])
    expect(
      await runRequestsAsync(requestTrace(createView(frames, 1, 0, 5000, true), 0, 0, [0, 4999], pixelCount)),
    ).toEqual(runRequests(requestTrace(dense, 1, 0, [0, 4999], pixelCount)));
});
