import { expect, test } from 'vitest';
import { listDistinctClasses, scoreAgainstGroundTruth } from './ground-truth.ts';

const GROUND_TRUTH = ['n', 'v', 'n', 'n', 'v', 'v', null];
const isAmongFirstTwo = (item) => item < 2;

test('scores only the unlabeled series that have ground truth', () => {
  const score = scoreAgainstGroundTruth(GROUND_TRUTH, ['v', 'n'], Int32Array.of(1, 0, 1, 1, 0, 1, 0), isAmongFirstTwo);
  expect(score).toMatchObject({
    scored: 4,
    right: 3,
    confusion: [
      [0, 2],
      [1, 1],
    ],
  });
});

test('a user-named class is matched by its labeled series, never by its predictions', () => {
  expect(
    scoreAgainstGroundTruth(GROUND_TRUTH, ['Class 1', 'Class 2'], Int32Array.of(0, 1, 1, 1, 0, 0, 0), isAmongFirstTwo),
  ).toMatchObject({
    countsAs: [0, 1],
    right: 0,
  });
});

test('labels that swap the ground-truth class names are scored as errors', () => {
  expect(
    scoreAgainstGroundTruth(GROUND_TRUTH, ['v', 'n'], Int32Array.of(0, 1, 0, 0, 1, 1, 0), isAmongFirstTwo).right,
  ).toBe(0);
});

test('class names sort in natural order', () => {
  expect(listDistinctClasses(['10', '-1', '2', null, '2'])).toEqual(['-1', '2', '10']);
  expect(listDistinctClasses(['b10', 'B2', 'a'])).toEqual(['a', 'B2', 'b10']);
});
