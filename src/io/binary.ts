import { BYTES_PER_SAMPLE, decodeSamples, TYPED_ARRAY_CONSTRUCTORS } from '../data/samples/sample-encoding.ts';

/** As NumPy spells them: signed, unsigned or float, and the bytes that each takes. */
export type NumberType = 'i1' | 'u1' | 'i2' | 'u2' | 'i3' | 'i4' | 'u4' | 'i8' | 'u8' | 'f2' | 'f4' | 'f8';

export type Numbers = ArrayLike<number>;

export function isNumberType(type: string): type is NumberType {
  return /^([iu][1248]|f[248]|i3)$/.test(type);
}

export function createDataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** For the tags and fields of headers, which are ASCII. */
export function readAscii(bytes: Uint8Array, start: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(start, start + length));
}

/** Decodes every complete value in `stored`. Returns a view of the same buffer where possible. */
export function decodeNumbers(stored: Uint8Array, type: NumberType, littleEndian = true): Numbers {
  const size = BYTES_PER_SAMPLE[type];
  const count = Math.floor(stored.length / size);
  const TypedArray = TYPED_ARRAY_CONSTRUCTORS[type];
  if (TypedArray && (littleEndian || size === 1)) {
    const { buffer, byteOffset } = stored.byteOffset % size ? stored.slice() : stored;
    return new TypedArray(buffer as ArrayBuffer, byteOffset, count);
  }
  const values = new Float64Array(count);
  decodeSamples(createDataView(stored), type, littleEndian, 0, 1, values);
  return values;
}
