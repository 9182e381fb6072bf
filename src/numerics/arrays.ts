/** 0, 1, ... `count - 1`. */
export function createIndexRange(count: number): Int32Array {
  const indices = new Int32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** The indices below `count` that satisfy `predicate`, in ascending order. */
export function findIndices(count: number, predicate: (index: number) => unknown): Int32Array {
  const indices = new Int32Array(count);
  let matchCount = 0;
  for (let i = 0; i < count; i++) if (predicate(i)) indices[matchCount++] = i;
  return indices.slice(0, matchCount);
}

export function concatIndices(first: ArrayLike<number>, second: ArrayLike<number>): Int32Array {
  const concatenated = new Int32Array(first.length + second.length);
  concatenated.set(first);
  concatenated.set(second, first.length);
  return concatenated;
}

/** The indexes of each group, in order. An index whose group is negative belongs to none. */
export function groupIndices(groupByIndex: ArrayLike<number>, groupCount = 0): number[][] {
  const members = Array.from({ length: groupCount }, (): number[] => []);
  for (let i = 0; i < groupByIndex.length; i++) {
    while (members.length <= groupByIndex[i]) members.push([]);
    if (groupByIndex[i] >= 0) members[groupByIndex[i]].push(i);
  }
  return members;
}

export function computeSum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function computeMean(values: ArrayLike<number>): number {
  return computeSum(values) / values.length;
}

/** The quantile of `values` at `fraction` (0 to 1), by nearest rank, with no interpolation. */
export function computeQuantile(values: ArrayLike<number>, fraction: number): number {
  return Float64Array.from(values).sort()[Math.round(fraction * (values.length - 1))];
}

/** The value at index `rank` of the sorted `values`, by quickselect. It reorders `values`, which must have no NaN. */
export function selectByRank(values: Float64Array, rank: number): number {
  let [low, high] = [0, values.length - 1];
  // The rest is sorted after a few rounds, so that an unlucky order cannot take quadratic time.
  for (let round = 0; round < 32 && high - low > 8; round++) {
    const pivot = values[(low + high) >> 1];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const value = values[left];
      values[left++] = values[right];
      values[right--] = value;
    }
    if (rank <= right) high = right;
    else if (rank >= left) low = left;
    else return pivot;
  }
  return values.subarray(low, high + 1).sort()[rank - low];
}

/** Scores closer than this, relative to their size, differ only by rounding. */
const RELATIVE_TIE_TOLERANCE = 1e-9;

/** Indices in ascending order of score. Scores within `RELATIVE_TIE_TOLERANCE` keep their index order. */
export function argsortAscending(scores: ArrayLike<number>): Int32Array {
  const order = createIndexRange(scores.length).sort((a, b) => scores[a] - scores[b] || a - b);
  let start = 0;
  for (let i = 1; i <= order.length; i++) {
    const firstTiedScore = scores[order[start]];
    if (i < order.length && scores[order[i]] - firstTiedScore <= RELATIVE_TIE_TOLERANCE * Math.abs(firstTiedScore))
      continue;
    if (i - start > 1) order.subarray(start, i).sort();
    start = i;
  }
  return order;
}
