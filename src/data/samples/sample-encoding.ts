/** Integers and floats are spelled as in NumPy. `212` is WFDB's packing of two 12-bit integers in three bytes. */
export const BYTES_PER_SAMPLE = {
  i1: 1,
  u1: 1,
  i2: 2,
  u2: 2,
  i3: 3,
  i4: 4,
  u4: 4,
  i8: 8,
  u8: 8,
  f2: 2,
  f4: 4,
  f8: 8,
  'mu-law': 1,
  'a-law': 1,
  '212': 1.5,
} as const;

export type SampleEncoding = keyof typeof BYTES_PER_SAMPLE;

type TypedArrayConstructor = new (buffer: ArrayBuffer, byteOffset: number, length: number) => ArrayLike<number>;

/** The encodings that a typed array reads directly, if they are little-endian and aligned. */
export const TYPED_ARRAY_CONSTRUCTORS: Partial<Record<SampleEncoding, TypedArrayConstructor>> = {
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** G.711's two tables, from a byte to a 16-bit integer. */
const MU_LAW = new Int16Array(256).map((_, byte) => {
  const magnitude = ((((~byte & 15) << 3) + 132) << ((~byte >> 4) & 7)) - 132;
  return byte & 128 ? magnitude : -magnitude;
});
const A_LAW = new Int16Array(256).map((_, byte) => {
  const [exponent, step] = [((byte ^ 0x55) >> 4) & 7, (((byte ^ 0x55) & 15) << 4) + 8];
  return (byte & 128 ? 1 : -1) * (exponent ? (step + 256) << (exponent - 1) : step);
});

function decodeSample(view: DataView, position: number, encoding: SampleEncoding, littleEndian: boolean): number {
  switch (encoding) {
    case 'i2':
      return view.getInt16(2 * position, littleEndian);
    case 'f8':
      return view.getFloat64(8 * position, littleEndian);
    case 'i4':
      return view.getInt32(4 * position, littleEndian);
    case 'f4':
      return view.getFloat32(4 * position, littleEndian);
    case '212': {
      const offset = 3 * (position >> 1);
      const highBits = position & 1 ? view.getUint8(offset + 1) >> 4 : view.getUint8(offset + 1);
      return ((highBits << 28) >> 20) | view.getUint8(offset + 2 * (position & 1));
    }
    case 'i3':
      return littleEndian
        ? (view.getInt8(3 * position + 2) << 16) | view.getUint16(3 * position, true)
        : (view.getInt8(3 * position) << 16) | view.getUint16(3 * position + 1);
    case 'u1':
      return view.getUint8(position);
    case 'i1':
      return view.getInt8(position);
    case 'u2':
      return view.getUint16(2 * position, littleEndian);
    case 'u4':
      return view.getUint32(4 * position, littleEndian);
    case 'i8':
      return Number(view.getBigInt64(8 * position, littleEndian));
    case 'u8':
      return Number(view.getBigUint64(8 * position, littleEndian));
    case 'f2':
      return view.getFloat16(2 * position, littleEndian);
    case 'mu-law':
      return MU_LAW[view.getUint8(position)];
    case 'a-law':
      return A_LAW[view.getUint8(position)];
  }
}

/** Fills `target` with the stored numbers at `firstPosition`, `firstPosition + stride` and so on. Positions count samples. */
export function decodeSamples(
  view: DataView,
  encoding: SampleEncoding,
  littleEndian: boolean,
  firstPosition: number,
  stride: number,
  target: Float64Array,
): void {
  const [TypedArray, sampleBytes] = [TYPED_ARRAY_CONSTRUCTORS[encoding], BYTES_PER_SAMPLE[encoding]];
  const byteOffset = view.byteOffset + sampleBytes * firstPosition;
  if (TypedArray && littleEndian && stride === 1 && byteOffset % sampleBytes === 0)
    target.set(new TypedArray(view.buffer as ArrayBuffer, byteOffset, target.length));
  // The commonest encoding has a loop of its own, which is several times as fast as the general one.
  else if (encoding === 'i2' && littleEndian)
    for (let index = 0, offset = 2 * firstPosition; index < target.length; index++, offset += 2 * stride)
      target[index] = view.getInt16(offset, true);
  else
    for (let index = 0, position = firstPosition; index < target.length; index++, position += stride)
      target[index] = decodeSample(view, position, encoding, littleEndian);
}
