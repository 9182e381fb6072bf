import { getPackedNumber, NumberPacker, PACKED_BLOCK_LENGTH } from '../../data/samples/packed-numbers.ts';

const BUFFER_LENGTH = 256 * PACKED_BLOCK_LENGTH;

/** A number for each row, such as its time or its text's code. All but the latest rows are compressed. */
export class NumberColumn {
  private readonly buffer: Float64Array;
  private packer: NumberPacker | undefined;
  private packedLength = 0;

  /** Rows must be set in ascending order, unless `bufferLength` covers all of them. */
  constructor(maxLength: number, bufferLength = BUFFER_LENGTH) {
    this.buffer = new Float64Array(Math.min(maxLength, bufferLength));
  }

  set(index: number, value: number): void {
    if (index - this.packedLength === this.buffer.length) {
      this.packer ??= new NumberPacker();
      this.packer.appendValues(this.buffer);
      this.packedLength = index;
    }
    this.buffer[index - this.packedLength] = value;
  }

  get(index: number): number {
    return index >= this.packedLength
      ? this.buffer[index - this.packedLength]
      : getPackedNumber(this.packer as NumberPacker, index);
  }
}

/** Calls `getValue` once for each index, in ascending order. */
export function createNumberColumn(length: number, getValue: (index: number) => number): NumberColumn {
  const column = new NumberColumn(length);
  for (let index = 0; index < length; index++) column.set(index, getValue(index));
  return column;
}
