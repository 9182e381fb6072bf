import { expect } from 'vitest';

/** Relative to each expected value, or to `floor` where that is larger. */
export function expectClose(actual, expected, tolerance = 1e-6, floor = 0) {
  expect(actual).toHaveLength(expected.length);
  const errors = expected.map((value, i) => Math.abs(actual[i] - value) / (Math.max(floor, Math.abs(value)) || 1));
  expect(Math.max(...errors)).toBeLessThan(tolerance);
}
