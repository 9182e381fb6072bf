import { createNumberColumn, type NumberColumn } from './number-column.ts';

/** A list of row indices: `length` entries of `indices` from `start` on, or without `indices` that range of rows. */
export class RowList {
  readonly length: number;
  private readonly start: number;
  private readonly indices: NumberColumn | undefined;

  constructor(length: number, indices?: NumberColumn, start = 0) {
    this.length = length;
    this.indices = indices;
    this.start = start;
  }

  /** If true, the rows are consecutive in the file. */
  get isRange(): boolean {
    return this.indices === undefined;
  }

  get(index: number): number {
    return this.indices ? this.indices.get(this.start + index) : this.start + index;
  }

  slice(start: number, end: number): RowList {
    return new RowList(end - start, this.indices, this.start + start);
  }

  every(predicate: (row: number, index: number) => boolean): boolean {
    for (let index = 0; index < this.length; index++) if (!predicate(this.get(index), index)) return false;
    return true;
  }
}

/** Calls `getRow` once for each index, in ascending order. */
export function createRowList(length: number, getRow: (index: number) => number): RowList {
  return new RowList(length, createNumberColumn(length, getRow));
}
