import { expect, test } from 'vitest';
import { shape } from '../../methods/representations/shape.ts';
import { alignSeries, getCommonLength } from './align.ts';
import { seriesFromRows } from './from-rows.ts';

test('gaps are interpolated, not zeroed, and short series are resampled channel by channel', () => {
  const series = seriesFromRows([
    [
      [null, 2, null, 6, null],
      [5, 5, 5, 5, 5],
    ],
    [
      [0, 4, 0],
      [1, 2, 3],
    ],
  ]);
  expect([...alignSeries(series, getCommonLength(series)).values]).toEqual([
    2, 2, 4, 6, 6, 5, 5, 5, 5, 5, 0, 2, 4, 2, 0, 1, 1.5, 2, 2.5, 3,
  ]);
});

test('one very long series does not set the length of all', () => {
  expect(getCommonLength(seriesFromRows([...Array(99).fill([1, 2]), Array(1002).fill(0)]))).toBe(24);
});

test('a flat series has a flat shape, whatever its level', () => {
  const series = seriesFromRows([[0.1, 0.1, 0.1], Array(3).fill(101325.07)]);
  expect([...shape.transform(series, shape.fit(series, {}).state).values]).toEqual(Array(6).fill(0));
});
