import { expect, test } from 'vitest';
import { resolveBudget } from './budget.ts';

test.each([
  ['10%', 560, 56],
  ['5%', 390, 20],
  ['35%', 170, 60],
  ['2,5 %', 200, 5],
  ['0.01%', 50, 1],
  [' 40 ', 50, 40],
])('%s of %i is %i', (budget, size, count) => {
  expect(resolveBudget(budget, size, size)).toBe(count);
});

test.each(['', '-3', '1.5', '0%', '101%', 'ten', '1e2'])('"%s" is rejected', (budget) => {
  expect(() => resolveBudget(budget, 500, 500)).toThrow('must be a count');
});
