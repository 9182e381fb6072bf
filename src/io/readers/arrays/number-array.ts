import { createDataView, decodeNumbers, type Numbers, type NumberType } from '../../binary.ts';
import { convertBigIntToCell } from '../../table/grid.ts';

export interface NumberArray {
  readonly shape: readonly number[];
  /** Whether the first index runs fastest, as in MATLAB. */
  readonly columnMajor: boolean;
  readonly values: Numbers;
  /** Set where `values` may have rounded 64-bit integers. */
  readonly getExactValue?: (index: number) => number | string;
}

export type ArrayValues = Pick<NumberArray, 'values' | 'getExactValue'>;

export function decodeValues(bytes: Uint8Array, type: NumberType, littleEndian: boolean): ArrayValues {
  const values = decodeNumbers(bytes, type, littleEndian);
  if (type !== 'i8' && type !== 'u8') return { values };
  const view = createDataView(bytes);
  const method = type === 'i8' ? 'getBigInt64' : 'getBigUint64';
  return { values, getExactValue: (index) => convertBigIntToCell(view[method](8 * index, littleEndian)) };
}

/** The value at `index`, or its digits if it is an integer that float64 rounds. */
export function getCell({ values, getExactValue }: ArrayValues, index: number): number | string {
  const value = values[index];
  return getExactValue && Math.abs(value) > Number.MAX_SAFE_INTEGER ? getExactValue(index) : value;
}
