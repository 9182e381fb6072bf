type Words = Float64Array | Uint32Array | Int32Array;

/** A 32-bit hash of an array's bytes, which can continue from an earlier one. */
export function hashWords({ buffer, byteOffset, byteLength }: Words, seed = 0): number {
  const words = new Int32Array(buffer, byteOffset, byteLength / 4);
  let hash = seed;
  for (let index = 0; index < words.length; index++) {
    hash = Math.imul(hash ^ words[index], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Returns 16 hexadecimal digits. Not cryptographic: it detects only accidental mismatches. */
export function computeChecksum(...parts: (Words | string)[]): string {
  return computeStreamChecksum(parts);
}

/** `computeChecksum` in one pass. Splitting an array into several parts does not change the result. */
export function computeStreamChecksum(parts: Iterable<Words | string>): string {
  let hashes = [1, 2];
  for (const part of parts) {
    const words =
      typeof part === 'string' ? new Uint32Array(part.length).map((_, index) => part.charCodeAt(index)) : part;
    hashes = hashes.map((hash) => hashWords(words, hash));
  }
  return hashes.map((hash) => (hash >>> 0).toString(16).padStart(8, '0')).join('');
}
