/** `count` values from `first` on, each `step` more than the last. Without a step they are all equal. */
type Run = readonly [count: number, first: unknown, step?: number];

/** A list as it is stored. Windows have regular bounds and times, so a few runs describe any number of them. */
export type StoredColumn = readonly unknown[] | { readonly runs: readonly Run[] };

/** Runs are used only if their mean length is at least this. */
const MIN_MEAN_RUN_LENGTH = 4;

const getRunValue = (first: unknown, step: number | undefined, index: number) =>
  step === undefined ? first : (first as number) + index * step;

/** Lossless: a run is extended only while `decodeColumn` would give the identical value. */
export function encodeColumn(values: ArrayLike<unknown>): StoredColumn {
  const runs: Run[] = [];
  for (let start = 0, count = 0; start < values.length; start += count) {
    const [first, second] = [values[start], values[start + 1]];
    const difference = typeof first === 'number' && typeof second === 'number' ? second - first : 0;
    const step = difference !== 0 && Number.isFinite(difference) && !Object.is(first, -0) ? difference : undefined;
    count = 1;
    while (start + count < values.length && Object.is(values[start + count], getRunValue(first, step, count))) count++;
    runs.push(step === undefined ? [count, first] : [count, first, step]);
    if (runs.length * MIN_MEAN_RUN_LENGTH > values.length) return Array.from(values);
  }
  return runs.length ? { runs } : [];
}

export function getColumnLength(column: StoredColumn): number {
  return 'runs' in column ? column.runs.reduce((length, [count]) => length + count, 0) : column.length;
}

/** Check `getColumnLength` first, as a few bytes can describe a list of any length. */
export function decodeColumn<Value>(column: StoredColumn): readonly Value[] {
  if (!('runs' in column)) return column as Value[];
  const values: Value[] = [];
  for (const [count, first, step] of column.runs)
    for (let index = 0; index < count; index++) values.push(getRunValue(first, step, index) as Value);
  return values;
}
