/** Non-JSON values are encoded as objects with the key `$`. Data keys that start with `$` are escaped with another. */

const TYPED_ARRAY_CONSTRUCTORS = {
  int8: Int8Array,
  uint8: Uint8Array,
  uint8clamped: Uint8ClampedArray,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
};

const CONSTANTS = new Map<unknown, unknown>([
  ['undefined', undefined],
  ['NaN', Number.NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);

/** Where a typed array's bytes are: a whole entry, or a range of one. */
export interface ArrayLocation {
  readonly entry: string;
  readonly start?: number;
  readonly end?: number;
}

function mapFields(value: object, renameKey: (key: string) => string, mapValue: (field: unknown) => unknown): object {
  // Unlike an assignment, this makes `__proto__` an ordinary key.
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [renameKey(key), mapValue(field)]));
}

/** `storeArray` receives each typed array's bytes, and returns their location. */
export function encodeTaggedJson(data: unknown, storeArray: (bytes: Uint8Array) => ArrayLocation): unknown {
  const encodeValue = (value: unknown): unknown => {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (Object.is(value, -0)) return { $: '-0' };
    if (value === undefined || typeof value === 'number') return Number.isFinite(value) ? value : { $: String(value) };
    if (Array.isArray(value)) return Array.from(value, encodeValue);
    if (Object.prototype.toString.call(value) === '[object Object]')
      return mapFields(value, (key) => (key[0] === '$' ? `$${key}` : key), encodeValue);
    for (const [type, TypedArray] of Object.entries(TYPED_ARRAY_CONSTRUCTORS))
      if (value instanceof TypedArray)
        return { $: type, ...storeArray(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) };
    throw new TypeError(`${Object.prototype.toString.call(value)} is not plain data.`);
  };
  return encodeValue(data);
}

export function decodeTaggedJson(json: unknown, getBuffer: (address: ArrayLocation) => ArrayBuffer): unknown {
  const decodeValue = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map(decodeValue);
    if (!('$' in value)) return mapFields(value, (key) => (key[0] === '$' ? key.slice(1) : key), decodeValue);
    const { $: type, ...address } = value as ArrayLocation & { $: keyof typeof TYPED_ARRAY_CONSTRUCTORS };
    if (CONSTANTS.has(type)) return CONSTANTS.get(type);
    if (!Object.hasOwn(TYPED_ARRAY_CONSTRUCTORS, type)) throw new Error('a value has an unknown type');
    return new TYPED_ARRAY_CONSTRUCTORS[type](getBuffer(address));
  };
  return decodeValue(json);
}
