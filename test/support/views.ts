import { createByteStore } from '../../src/data/samples/byte-store.ts';
import { createContiguousLayout } from '../../src/data/samples/channel-layout.ts';
import { describeFlatSeries } from '../../src/data/samples/stored-recording.ts';
import { materializeSeries } from '../../src/data/series/series-views.ts';

/** A store like a file's in Node, which cannot be posted to a thread. It repeats `array`, and counts the bytes read. */
function createFileStore(array, repeatCount) {
  const period = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  const reads = { byteCount: 0 };
  function read(start, end) {
    reads.byteCount += end - start;
    const bytes = new Uint8Array(end - start);
    for (let offset = 0; offset < bytes.length; ) {
      const part = period.subarray((start + offset) % period.length).subarray(0, bytes.length - offset);
      bytes.set(part, offset);
      offset += part.length;
    }
    return bytes;
  }
  return { store: createByteStore([{ size: period.length * repeatCount, read }]), reads };
}

const createViews = (recordings) => ({
  recordings,
  recordingIndices: Int32Array.from(recordings.keys()),
  starts: new Float64Array(recordings.length),
});

/** One recording of one channel: the `Int16Array` `period`, `repeatCount` times. */
export function createFileRecording(period, repeatCount, fields = {}) {
  const { store, reads } = createFileStore(period, repeatCount);
  const length = period.length * repeatCount;
  const views = createViews([{ length, channels: [[createContiguousLayout(store, 'i2', 0, length)]] }]);
  return { series: { ids: ['long'], channels: 1, offsets: Float64Array.of(0, length), views, ...fields }, reads };
}

/** The same series, as views of a file. */
export function createFileViews(original) {
  const { values, ...description } = materializeSeries(original);
  const { store, reads } = createFileStore(values, 1);
  const views = createViews(describeFlatSeries(store, description.offsets, description.channels));
  return { series: { ...description, views }, reads };
}
