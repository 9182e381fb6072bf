import { hashWords } from './checksum.ts';

/** Items as rows of equal width with no gaps: what a representation makes, and what distances are measured on. */
export interface Points {
  readonly count: number;
  readonly width: number;
  /** A row is this many channels of `width / channels` values, one after the other. */
  readonly channels: number;
  readonly values: Float64Array;
  /** The rows come from a feature table, not from series over time. */
  readonly table?: boolean;
  /** The last columns may hold level, size and the like, apart from shape. This is the width of each such block. */
  readonly levels?: readonly number[];
  /** The classes are imbalanced and the rare ones matter, as with heartbeats. */
  readonly lopsided?: boolean;
}

export function allocatePoints(
  count: number,
  { width, channels, table, levels }: Omit<Points, 'count' | 'values'>,
): Points {
  return { count, width, channels, table, levels, values: new Float64Array(count * width) };
}

/** A view, not a copy. */
export function getPointRow({ width, values }: Points, row: number): Float64Array {
  return values.subarray(row * width, (row + 1) * width);
}

export function gatherPoints(points: Points, rows: ArrayLike<number>): Points {
  const gathered = allocatePoints(rows.length, points);
  for (let i = 0; i < rows.length; i++) gathered.values.set(getPointRow(points, rows[i]), i * points.width);
  return gathered;
}

/** At most `count` rows, evenly spread. */
export function getEvenlySpacedRows(points: Pick<Points, 'count'>, count: number): number[] {
  const sampleCount = Math.min(count, points.count);
  return Array.from({ length: sampleCount }, (_, i) => Math.floor(((i + 0.5) * points.count) / sampleCount));
}

/** Returns the column medians of a sample of rows. Medians are robust to outliers. */
export function computeMedianRow(points: Points): Float64Array {
  const rows = getEvenlySpacedRows(points, 15);
  const column = new Float64Array(rows.length);
  return new Float64Array(points.width).map((_, columnIndex) => {
    for (let i = 0; i < rows.length; i++) column[i] = points.values[rows[i] * points.width + columnIndex];
    return column.sort()[rows.length >> 1];
  });
}

/** For each row, the first row that has the same values. */
export function findFirstDuplicateRows(points: Points): Int32Array {
  const { count, width, values } = points;
  const rowsByHash = new Map<number, number[]>();
  return new Int32Array(count).map((_, row) => {
    const rowValues = getPointRow(points, row);
    const hash = hashWords(rowValues);
    const candidates = rowsByHash.get(hash) ?? [];
    const first = candidates.find((candidate) =>
      rowValues.every((value, columnIndex) => value === values[candidate * width + columnIndex]),
    );
    if (first === undefined) rowsByHash.set(hash, [...candidates, row]);
    return first ?? row;
  });
}
