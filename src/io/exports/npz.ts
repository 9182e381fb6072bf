import { getSeriesLength } from '../../data/series/series-set.ts';
import { getPredictionCells } from './columns.ts';
import { type ExportFile, type ExportFormat, type ExportJob, iterateWithProgress } from './format.ts';
import { getPaddedLength } from './padding.ts';
import { BYTES_PER_VALUE, iterateChannelBlocks, iterateRanges } from './samples.ts';

const ALIGNMENT = 64;
const PREAMBLE = [0x93, ...new TextEncoder().encode('NUMPY'), 1, 0];

/** Typed arrays are little-endian on every processor that runs the WebAssembly kernels. */
function createNpyFile(
  name: string,
  type: string,
  shape: readonly number[],
  getData: () => Iterable<ArrayBufferView>,
): ExportFile {
  const fields = `{'descr': '<${type}', 'fortran_order': False, 'shape': (${shape.map((size) => `${size},`).join(' ')})}`;
  const start = PREAMBLE.length + 2;
  const length = ALIGNMENT * Math.ceil((start + fields.length + 1) / ALIGNMENT) - start;
  return {
    path: `${name}.npy`,
    *parts() {
      yield Uint8Array.of(...PREAMBLE, length & 255, length >> 8);
      yield `${fields.padEnd(length - 1)}\n`;
      for (const { buffer, byteOffset, byteLength } of getData()) yield new Uint8Array(buffer, byteOffset, byteLength);
    },
  };
}

/** As NumPy's own strings, which load without pickle. */
function createStringArrayFile(name: string, cells: readonly string[]): ExportFile {
  const width = cells.reduce((max, cell) => Math.max(max, cell.length), 1);
  return createNpyFile(name, `U${width}`, [cells.length], function* () {
    for (const cell of cells) {
      const codes = new Uint32Array(width);
      codes.set(Array.from(cell, (character) => character.codePointAt(0) as number));
      yield codes;
    }
  });
}

function createSamplesFile(job: ExportJob): ExportFile {
  const { series, items } = job;
  const length = getPaddedLength(job, BYTES_PER_VALUE.binary);
  const shape = series.features ? [items.length, length] : [items.length, series.channels, length];
  return createNpyFile('X', 'f8', shape, function* () {
    for (const item of iterateWithProgress(job))
      for (let channel = 0; channel < series.channels; channel++) {
        yield* iterateChannelBlocks(series, item, channel);
        for (const [start, end] of iterateRanges(length - getSeriesLength(series, item)))
          yield new Float64Array(end - start).fill(Number.NaN);
      }
  });
}

export const npz: ExportFormat = {
  id: 'npz',
  name: 'NumPy .npz',
  about: 'The labeled series as the NumPy arrays X, y and ids, ready for aeon, sktime or scikit-learn.',
  archive: 'npz',
  files(job) {
    const { series, outcome, items } = job;
    const mapItems = <Entry>(getEntry: (item: number) => Entry) => Array.from(items, getEntry);
    const createNumberArrayFile = (name: string, getNumber: (item: number) => number) =>
      createNpyFile(name, 'f8', [items.length], () => [Float64Array.from(items, getNumber)]);
    const cells = mapItems((item) => getPredictionCells(outcome, item));
    const rates = series.facts?.rate;
    return [
      createSamplesFile(job),
      createStringArrayFile(
        'y',
        cells.map(([label]) => label),
      ),
      createStringArrayFile(
        'ids',
        mapItems((item) => series.ids[item]),
      ),
      createStringArrayFile(
        'source',
        cells.map(([, source]) => source),
      ),
      createNumberArrayFile('confidence', (item) => outcome.confidence[item]),
      createNpyFile('lengths', 'i4', [items.length], () => [items.map((item) => getSeriesLength(series, item))]),
      rates && createNumberArrayFile('rates', (item) => rates[item] ?? Number.NaN),
      series.named &&
        createStringArrayFile(
          'channel_names',
          series.named.map(({ name }) => name),
        ),
      series.features && createStringArrayFile('feature_names', series.features.names),
    ].filter((file) => file !== undefined);
  },
};
