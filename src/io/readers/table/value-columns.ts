import { runRequests } from '../../../data/samples/byte-store.ts';
import { type ChannelLayout, requestNativeSamples } from '../../../data/samples/channel-layout.ts';
import { BYTES_PER_SAMPLE } from '../../../data/samples/sample-encoding.ts';
import { checkLimit, LIMITS } from '../../limits.ts';
import type { Sheet } from '../../table/sheet.ts';
import { ValueWriter } from './value-writer.ts';

const VALUES_PER_BLOCK = 2 ** 19;
/** Each column has its own store, up to this many, which the read cache holds at once. More are interleaved. */
const MAX_STORE_COUNT = 8;
/** Reading one column reads all that are interleaved with it, so a wider table stays in memory. */
const MAX_SPILLED_COLUMN_COUNT = 128;
const WIDE_TABLE_REMEDY = `That limit holds for a table of more than ${MAX_SPILLED_COLUMN_COUNT} value columns. Leave some out (--ignore-columns).`;

/** The value columns of a table, by row index. */
export interface ValueColumns {
  /** All columns, one after the other, if the table fits one block. */
  readonly dense?: Float64Array;
  /** Each column's layout, if it does not. */
  readonly layouts?: readonly ChannelLayout[];
  /** For each column, its last row that is not a gap, or -1. */
  readonly lastValueRows: Float64Array;
}

export function sliceColumnLayout(layout: ChannelLayout, firstRow: number, length: number): ChannelLayout {
  return { ...layout, byteOffset: firstRow * layout.recordLength * BYTES_PER_SAMPLE[layout.encoding], length };
}

/** Returns a function that reads a whole column into memory. Each result is valid until the next call. */
export function createColumnReader({ dense, layouts, lastValueRows }: ValueColumns): (column: number) => Float64Array {
  if (dense) {
    const rowCount = dense.length / lastValueRows.length;
    return (column) => dense.subarray(column * rowCount, (column + 1) * rowCount);
  }
  let buffer: Float64Array | undefined;
  return (column) => {
    const layout = (layouts as ChannelLayout[])[column];
    buffer ??= new Float64Array(layout.length);
    runRequests(requestNativeSamples(layout, 0, buffer));
    return buffer;
  };
}

/** Collects the value columns in a block of rows, which is spilled whenever it is full. */
export class ValueColumnsBuilder {
  /** An upper bound on the table's row count. It is infinite if the table may exceed one block. */
  readonly maxRowCount: number;
  readonly blockLength: number;
  /** Each column has `blockLength` values. */
  readonly block: Float64Array;
  private readonly lastValueRows: Float64Array;
  private readonly groups: { firstColumn: number; columnCount: number; writer: ValueWriter }[] = [];
  private interleaved: Float64Array | undefined;
  private firstRow = 0;

  constructor({ spill, maxRowCount }: Sheet, columnCount: number) {
    const canSpill = spill && columnCount <= MAX_SPILLED_COLUMN_COUNT;
    const maxBlockLength = canSpill ? Math.floor(VALUES_PER_BLOCK / columnCount) : Infinity;
    this.maxRowCount = maxRowCount(Math.min(maxBlockLength, LIMITS.values / columnCount));
    this.blockLength = Math.min(this.maxRowCount, maxBlockLength);
    checkLimit('values', this.blockLength * columnCount, spill && WIDE_TABLE_REMEDY);
    this.block = new Float64Array(this.blockLength * columnCount);
    this.lastValueRows = new Float64Array(columnCount).fill(-1);
    const groupSize = Math.ceil(columnCount / MAX_STORE_COUNT);
    for (let firstColumn = 0; canSpill && firstColumn < columnCount; firstColumn += groupSize) {
      const writer = new ValueWriter(spill);
      this.groups.push({ firstColumn, columnCount: Math.min(groupSize, columnCount - firstColumn), writer });
    }
  }

  /** Returns the index in `block` of the first column's value for `row`, which is the latest row or the next. */
  reserveRow(row: number): number {
    if (row - this.firstRow === this.blockLength) this.spillBlock(this.blockLength);
    return row - this.firstRow;
  }

  finish(rowCount: number): ValueColumns {
    const { block, blockLength, lastValueRows } = this;
    if (this.firstRow === 0) {
      this.updateLastValueRows(rowCount);
      for (let column = 1; column < lastValueRows.length; column++)
        block.copyWithin(column * rowCount, column * blockLength, column * blockLength + rowCount);
      return { dense: block.subarray(0, rowCount * lastValueRows.length), lastValueRows };
    }
    if (rowCount > this.firstRow) this.spillBlock(rowCount - this.firstRow);
    const layouts = this.groups.flatMap(({ columnCount, writer }) => {
      const layout = { ...writer.finish(), recordLength: columnCount, length: rowCount };
      return Array.from({ length: columnCount }, (_, indexInRecord) => ({ ...layout, indexInRecord }));
    });
    return { layouts, lastValueRows };
  }

  private updateLastValueRows(rowCount: number): void {
    const { block, blockLength, lastValueRows } = this;
    for (let column = 0; column < lastValueRows.length; column++) {
      let row = rowCount - 1;
      while (row >= 0 && Number.isNaN(block[column * blockLength + row])) row--;
      if (row >= 0) lastValueRows[column] = this.firstRow + row;
    }
  }

  private spillBlock(rowCount: number): void {
    const { block, blockLength } = this;
    this.updateLastValueRows(rowCount);
    this.interleaved ??= new Float64Array(blockLength * this.groups[0].columnCount);
    for (const { firstColumn, columnCount, writer } of this.groups) {
      const frames = this.interleaved.subarray(0, rowCount * columnCount);
      for (let column = 0; column < columnCount; column++) {
        const offset = (firstColumn + column) * blockLength;
        for (let row = 0; row < rowCount; row++) frames[row * columnCount + column] = block[offset + row];
      }
      writer.appendValues(frames);
    }
    this.firstRow += rowCount;
  }
}
