import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../common/errors.ts';
import { readSeries } from '../import/read.ts';

const createFile = (text, name = 'data') => ({ name, bytes: new TextEncoder().encode(text) });
const CLEAN = '+1 1:0.5 3:-2e-1\n-1\n1.0 2:7\n';

test.each([
  CLEAN,
  `\uFEFF# a comment\r\n\r\n${CLEAN.replaceAll('\n', ' \r\n')}`,
  '+1\tqid:4\t3:-0.2\t1:0.5 # out of order\n-1\n1 2:7',
  '1 0:0.5 2:-0.2\n-1\n1 1:7\n',
])('reads absent features as zeros: %j', async (text) => {
  const { series, classes } = await readSeries([createFile(text)]);
  expect([[...series.values], classes, series.features.names.length]).toEqual([
    [0.5, 0, -0.2, 0, 0, 0, 0, 7, 0],
    ['1', '-1', '1'],
    3,
  ]);
});

test('files of different widths join, and a first row may have no feature', async () => {
  const { series } = await readSeries([createFile('1\n2 1:4\n', 'a'), createFile('1 2:5\n2 1:6\n', 'b')]);
  expect([...series.values]).toEqual([0, 0, 4, 0, 0, 5, 6, 0]);
});

test('one class throughout is a placeholder, not ground truth', async () => {
  expect((await readSeries([createFile('0 1:1\n0 1:2\n')])).classes).toBeUndefined();
});

test.each([
  ['1 1:2\n2 1:oops\n', /line 2, "1:oops"/],
  ['1 1:2\n2 1:1 1:3\n', /line 2, feature 1 is given twice/],
  ['1 1:2\n1:3 2:4\n', /Line 2 starts with "1:3"/],
  ['1 1:2\n2 99999999999:1\n', /the limit/],
])('refuses %j', async (text, message) => {
  await expect(readSeries([createFile(text)])).rejects.toThrow(message);
});

test('a table read as features keeps its names and its gaps, and does not mix with series or other columns', async () => {
  const readFeatureTables = (...texts) =>
    readSeries(
      texts.map((text, i) => createFile(text, `${i}.csv`)),
      { layout: 'features' },
    );
  const { series } = await readFeatureTables('id,age,class,mass\na,30,x,\nb,40,y,70\n');
  expect([series.features.names, [...series.values]]).toEqual([
    ['age', 'mass'],
    [30, Number.NaN, 40, 70],
  ]);
  await expect(readFeatureTables('id,age,mass\na,1,2\n', 'id,mass,age\nb,1,2\n')).rejects.toThrow(
    'feature 1 is "age" in one and "mass" in the other',
  );
  await expect(readSeries([createFile(CLEAN), createFile('1.5,2,3\n', 'b.csv')])).rejects.toThrow('cannot go together');
});

test('a truncated or altered file gives a consistent result or a clear error', async () => {
  await fc.assert(
    fc.property(
      fc.nat(40),
      fc.nat(6),
      fc.string({ unit: fc.constantFrom(...' :\n#-.e019x') }),
      async (index, deleteCount, inserted) => {
        const text = CLEAN.repeat(2);
        try {
          const { series } = await readSeries([
            createFile(text.slice(0, index) + inserted + text.slice(index + deleteCount)),
          ]);
          expect(series.offsets.at(-1)).toBe(series.values.length);
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
        }
      },
    ),
    { numRuns: 500 },
  );
});
