import { transfer } from 'comlink';

const isPlainObject = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

/** Prepares `part` for a worker. Cloning a typed-array view would copy its whole buffer, so each view is copied
 * and the copy is transferred. The calling thread uses its own parts unchanged. */
export function prepareTransfer<Part>(part: Part): Part {
  const copies: ArrayBuffer[] = [];
  function copyViews(value: unknown): unknown {
    if (isPlainObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, copyViews(child)]));
    if (!(value instanceof Float64Array) || value.byteLength === value.buffer.byteLength) return value;
    const copy = value.slice();
    copies.push(copy.buffer);
    return copy;
  }
  const packed = copyViews(part) as Part;
  return copies.length ? transfer(packed, copies) : part;
}
