import { InputError } from '../../../common/errors.ts';
import type { FileContents } from '../../format.ts';
import { checkLimit } from '../../limits.ts';
import type { ReadOptions } from '../../read-options.ts';
import { resizeToLengths } from './lengths.ts';
import type { Variable } from './variables.ts';

/** Reads an .npz that Exemplar exported, whose axis order is known. Undefined for any other file. */
export function readExportedSet(variables: readonly Variable[], options: ReadOptions): FileContents | undefined {
  const findVariable = (name: string) => variables.find((variable) => variable.name === name) ?? { name };
  const getArray = (name: string, variable = findVariable(name)) => ('array' in variable ? variable.array : undefined);
  const getTexts = (name: string, variable = findVariable(name)) => ('texts' in variable ? variable.texts : undefined);
  const [samples, lengths, rates] = [getArray('X'), getArray('lengths'), getArray('rates')];
  const [ids, classes, sources, features] = ['ids', 'y', 'source', 'feature_names'].map((name) => getTexts(name));
  if (!samples || !lengths || !ids || !classes || !sources || options.part || options.axes) return undefined;
  const { shape, columnMajor } = samples;
  if (columnMajor || shape.length !== (features ? 2 : 3) || samples.values.length === 0) return undefined;

  const [channels, width] = [features ? 1 : shape[1], shape[shape.length - 1]];
  checkLimit('channels', channels);
  const offsets = new Uint32Array(ids.length + 1).map((_, item) => item * width);
  const isConsistent = [new Set(ids).size, ids.length, classes.length, sources.length].every(
    (count) => count === shape[0],
  );
  const values = samples.values instanceof Float64Array ? samples.values : Float64Array.from(samples.values);
  const padded = { ids, channels, offsets, values };
  const series =
    isConsistent && (features ? features.length === width && padded : resizeToLengths(padded, lengths.values));
  if (!series) throw new InputError('Its ids, classes, lengths or names do not fit the array X (--variable).');
  const names = getTexts('channel_names');
  return {
    series: {
      ...series,
      extras: [{ name: 'source', cells: sources }],
      features: features && { names: features, sparse: false },
      named: names?.length === channels ? names.map((name) => ({ name })) : undefined,
      facts: rates && { rate: ids.map((_, item) => (rates.values[item] > 0 ? rates.values[item] : undefined)) },
    },
    classes: options.labelColumn === undefined ? classes.map((name) => name || null) : undefined,
    notes: [],
  };
}
