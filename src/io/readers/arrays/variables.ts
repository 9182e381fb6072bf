import { InputError } from '../../../common/errors.ts';
import { formatTruncatedList } from '../../../common/text-format.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import type { Numbers } from '../../binary.ts';
import type { FileContents, ReadContext } from '../../format.ts';
import { checkLimit } from '../../limits.ts';
import { quoteExcerpt } from '../../messages.ts';
import { AXES } from '../../read-options.ts';
import type { TableContents } from '../../table/contents.ts';
import { createGridSheet } from '../../table/grid.ts';
import { dropEmptySeries } from '../empty-series.ts';
import { readTable } from '../table/table.ts';
import { getCell, type NumberArray } from './number-array.ts';

/** What a NumPy or MAT file holds under one name. */
export type Variable = { readonly name: string } & (
  | { readonly array: NumberArray }
  | { readonly ragged: readonly NumberArray[] }
  | { readonly texts: readonly string[] }
  | { readonly unreadable: string }
);

type Signals = Extract<Variable, { array: unknown } | { ragged: unknown }>;

const NAME_PATTERNS = {
  signals: /^(x|data|signals?|series|samples|val|ecg)(_?train)?$/i,
  classes: /^(y|labels?|class|classes|targets?)(_?train)?$/i,
  ids: /^(ids?|names?)$/i,
  time: /^(t|times?|timestamps?|tvec)$/i,
  rate: /^(fs|sr|rate|srate|sfreq|sampl(e|ing)_?(rate|freq|frequency))$/i,
};

const isNamed = (pattern: RegExp, { name }: Variable) => pattern.test(name.slice(name.lastIndexOf('.') + 1));
const getArrays = (variable: Signals) => ('array' in variable ? [variable.array] : variable.ragged);
const countValues = (variable: Signals) => getArrays(variable).reduce((total, { values }) => total + values.length, 0);

/** The axes that are longer than one, each with its stride. */
export function getAxes({
  shape,
  columnMajor,
}: Pick<NumberArray, 'shape' | 'columnMajor'>): { size: number; step: number }[] {
  const getStride = (axis: number) =>
    (columnMajor ? shape.slice(0, axis) : shape.slice(axis + 1)).reduce((a, b) => a * b, 1);
  return shape.map((size, axis) => ({ size, step: getStride(axis) })).filter(({ size }) => size > 1);
}

const UNIT_AXIS = { size: 1, step: 0 };
const EMPTY_AXIS = { size: 0, step: 0 };

/** Each block gives `seriesAxis.size` series. Trailing NaNs in all channels are padding. */
function gatherSeries(blocks: { values: Numbers; axes: (typeof UNIT_AXIS)[] }[], ids?: string[]): SeriesSet {
  const channels = (blocks.find((block) => block.values.length > 0) ?? blocks[0]).axes[1].size;
  checkLimit('channels', channels);
  checkLimit('series', blocks.length * blocks[0].axes[0].size);
  const values = new Float64Array(blocks.reduce((total, block) => total + block.values.length, 0));
  const offsets = [0];
  let writeIndex = 0;
  for (const { values: source, axes } of blocks) {
    const [seriesAxis, channelAxis, timeAxis] = axes;
    if (channelAxis.size !== channels && timeAxis.size > 0)
      throw new InputError('The cells differ in their number of channels.');
    for (let item = 0; item < seriesAxis.size; item++) {
      const isPadding = (index: number) =>
        Array.from({ length: channels }).every((_, channel) =>
          Number.isNaN(source[item * seriesAxis.step + channel * channelAxis.step + index * timeAxis.step]),
        );
      let length = timeAxis.size;
      while (length > 1 && isPadding(length - 1)) length--;
      for (let channel = 0; channel < channels; channel++) {
        const start = item * seriesAxis.step + channel * channelAxis.step;
        for (let index = 0; index < length; index++) values[writeIndex++] = source[start + index * timeAxis.step];
      }
      offsets.push(writeIndex / channels);
    }
  }
  return {
    ids: ids ?? offsets.slice(1).map((_, item) => String(item + 1)),
    channels,
    offsets: Uint32Array.from(offsets),
    values: values.subarray(0, writeIndex),
  };
}

function readSignals(fileName: string, variable: Signals, context: ReadContext, classCount?: number): TableContents {
  if ('ragged' in variable) {
    const blocks = variable.ragged.map((array) => {
      // An empty cell, or a NaN, stands for a missing series, whatever the other cells' channel count is.
      if (Array.prototype.every.call(array.values, Number.isNaN))
        return { values: [], axes: [UNIT_AXIS, UNIT_AXIS, EMPTY_AXIS] };
      const [timeAxis = UNIT_AXIS, channelAxis = UNIT_AXIS, extraAxis] = getAxes(array).sort((a, b) => b.size - a.size);
      if (extraAxis) throw new InputError('A cell has more than two dimensions.');
      return { values: array.values, axes: [UNIT_AXIS, channelAxis, timeAxis] };
    });
    return { series: gatherSeries(blocks), notes: [] };
  }
  const { values, shape } = variable.array;
  const axes = getAxes(variable.array);
  if (axes.length < 2)
    return {
      series: gatherSeries([{ values, axes: [UNIT_AXIS, UNIT_AXIS, axes[0] ?? UNIT_AXIS] }], [fileName]),
      notes: [],
    };
  const [first, second, third] = axes;
  if (axes.length === 2) {
    // PhysioNet's `val` has a lead in each row.
    if (
      first.size < second.size &&
      (context.options.layout ?? (variable.name === 'val' && 'recording')) === 'recording'
    )
      return { series: gatherSeries([{ values, axes: [UNIT_AXIS, first, second] }], [fileName]), notes: [] };
    checkLimit(
      'cells in a row',
      second.size,
      'If each row is a channel, read it as one recording (--layout recording).',
    );
    const getMatrixCell = (row: number, column: number) =>
      getCell(variable.array, row * first.step + column * second.step);
    const options = { ...context.options, header: false, skipLines: context.options.skipLines ?? 0 };
    return readTable(
      fileName,
      createGridSheet({ height: first.size, width: second.size, isTyped: true, at: getMatrixCell }),
      {
        ...context,
        options,
      },
    );
  }
  if (axes.length > 3)
    throw new InputError(`The array's shape is ${shape.join(' x ')}. Save it as series x channels x samples.`);
  const seriesLast = classCount === third.size && classCount !== first.size;
  const defaultOrderIndex = seriesLast ? (first.size <= second.size ? 2 : 3) : third.size < second.size ? 1 : 0;
  const order = context.options.axes ?? AXES[defaultOrderIndex];
  context.preview.axes = order;
  const axisRoles = order.split(',');
  const arranged = ['series', 'channels', 'samples'].map((role) => axes[axisRoles.indexOf(role)]);
  const note = `The shape ${axes.map(({ size }) => size).join(' x ')} was read as ${axisRoles.join(' x ')} (--axes).`;
  return { series: gatherSeries([{ values, axes: arranged }]), notes: context.options.axes ? [] : [note] };
}

const getVector = (variable: Variable) =>
  'array' in variable && getAxes(variable.array).length === 1 ? variable.array.values : undefined;

/** Vectors of one length are the columns of a table with a sample a row, one of which may be its time. */
function readVectors(fileName: string, vectors: Variable[], context: ReadContext): TableContents {
  const columns = vectors.flatMap((vector) => ('array' in vector ? vector.array : []));
  const names = vectors.map((variable) => (isNamed(NAME_PATTERNS.time, variable) ? 'time' : variable.name));
  const grid = {
    height: columns[0].values.length,
    width: columns.length,
    names,
    isTyped: true,
    at: (row: number, column: number) => getCell(columns[column], row),
  };
  return readTable(fileName, createGridSheet(grid), {
    ...context,
    options: { layout: 'recording', ...context.options, header: true, skipLines: 0 },
  });
}

function selectSignalVariable(variables: readonly Variable[], { options, preview }: ReadContext): Signals {
  const signals = variables.filter(
    (variable): variable is Signals => ('array' in variable || 'ragged' in variable) && countValues(variable) > 1,
  );
  if (signals.length === 0) {
    const reasons = variables.map(
      (variable) =>
        `${variable.name ? quoteExcerpt(variable.name) : 'it'} ${'unreadable' in variable ? variable.unreadable : 'texts' in variable ? 'holds text' : 'has no more than one value'}`,
    );
    throw new InputError(
      `There is no array of numbers in it${reasons.length ? `: ${formatTruncatedList(reasons)}` : ''}.`,
    );
  }
  const names = signals.map(({ name }) => name);
  const bySize = signals.toSorted(
    (a, b) =>
      Number(isNamed(NAME_PATTERNS.time, a)) - Number(isNamed(NAME_PATTERNS.time, b)) ||
      countValues(b) - countValues(a),
  );
  const chosen =
    options.part === undefined || variables.length === 1
      ? (bySize.find((variable) => isNamed(NAME_PATTERNS.signals, variable)) ?? bySize[0])
      : signals.find(({ name }) => name === options.part);
  if (names.length > 1) preview.parts = { kind: 'Variable', names, chosen: (chosen ?? signals[0]).name };
  if (chosen) return chosen;
  throw new InputError(
    `There is no array ${quoteExcerpt(options.part ?? '')} (--variable). The file has ${formatTruncatedList(names.map(quoteExcerpt))}.`,
  );
}

/** One variable gives the series. Others, by their usual names, give the classes, the ids and the rate. */
export function readVariables(fileName: string, variables: readonly Variable[], context: ReadContext): FileContents {
  const chosen = selectSignalVariable(variables, context);
  checkLimit('values', countValues(chosen));
  const length = getVector(chosen)?.length;
  const isCompanion = (variable: Variable) =>
    context.options.part === undefined || variable === chosen || isNamed(NAME_PATTERNS.time, variable);
  const vectors = variables.filter(
    (variable) => length && getVector(variable)?.length === length && isCompanion(variable),
  );
  const [classCount] = variables.flatMap(
    (variable) =>
      (isNamed(NAME_PATTERNS.classes, variable) &&
        ('texts' in variable ? variable.texts : getVector(variable))?.length) ||
      [],
  );
  const { series, classes, notes, origin } =
    vectors.length > 1 ? readVectors(fileName, vectors, context) : readSignals(fileName, chosen, context, classCount);
  const unused = new Set(variables.filter((variable) => variable !== chosen && !vectors.includes(variable)));
  const consumeVariable = (pattern: RegExp, count: number): string[] | undefined => {
    for (const variable of unused) {
      const cells = 'texts' in variable ? variable.texts : 'array' in variable ? variable.array.values : [];
      if (!isNamed(pattern, variable) || cells.length !== count) continue;
      unused.delete(variable);
      return Array.from(cells as ArrayLike<unknown>, (cell, index) =>
        Number.isNaN(cell) ? '' : String('array' in variable ? getCell(variable.array, index) : cell),
      );
    }
    return undefined;
  };
  // A variable has an entry for each row of the array, including the rows that were left out.
  const consumePerSeriesVariable = (pattern: RegExp) => {
    const cells = origin && consumeVariable(pattern, origin.count);
    return cells ? origin.indices.map((index) => cells[index]) : consumeVariable(pattern, series.ids.length);
  };
  const classNames =
    context.options.labelColumn === undefined ? consumePerSeriesVariable(NAME_PATTERNS.classes) : undefined;
  const ids = consumePerSeriesVariable(NAME_PATTERNS.ids) ?? series.ids;
  const rate = Number(consumeVariable(NAME_PATTERNS.rate, 1)?.[0]);
  const facts = rate > 0 ? { ...series.facts, rate: ids.map(() => rate) } : series.facts;
  if (unused.size > 0 && context.options.part === undefined)
    notes.unshift(
      `Read ${quoteExcerpt(chosen.name)}, and left out ${formatTruncatedList(Array.from(unused, ({ name }) => quoteExcerpt(name)))} (--variable).`,
    );
  const contents = dropEmptySeries({
    series: { ...series, ids, facts },
    classes: classNames?.map((name) => name || null) ?? classes,
    notes,
  });
  if (new Set(contents.series.ids).size < contents.series.ids.length)
    throw new InputError('The variable of ids gives one id to two series.');
  return contents;
}
