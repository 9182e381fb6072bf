import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTextFile, readText } from '../../../test/support/reading.ts';
import { writeCsv } from '../exports/csv-writer.ts';
import { readLabels } from './labels.ts';

const readLabelText = (text: string) => readLabels(createTextFile(text, 'labels.csv'));

describe('readLabels', () => {
  it.each([
    'id,label\n007,early beat\n8,-1\n9,\n10,NA\n8,-1',
    'Reviewed by A, B\nLabel;Note;ID\r\nearly beat;x, y;007\r\n-1;;8',
    'file\tspecies\tsession\n007\tearly beat\t1\n8\t-1\t1',
    'beat,label\n007,early beat\n8,-1',
    '007,early beat\n8,-1',
    'sep=;\n007;early beat\n8;-1',
    '007 "early beat"\n8 -1',
  ])('reads %j', (text) => {
    expect(readLabelText(text)).toEqual([
      { id: '007', label: 'early beat' },
      { id: '8', label: '-1' },
    ]);
  });

  it("keeps rounds and sources, and leaves out a model's predictions", () => {
    expect(readLabelText('id,label,source,confidence,round\n1,a,group,1,2\n2,b,model,0.9,\n3,c,notebook,1,')).toEqual([
      { id: '1', label: 'a', source: 'group', round: 2 },
      { id: '3', label: 'c' },
    ]);
  });

  it.each([
    ['id,label\n1,a\n\n1,b', /^labels.csv: .*line 2.*line 4/],
    ['id,label\n,a', /line 2.*no id/],
    ['id,label\n1,a,b', /line 2 there are 3 cells/],
    ['id,label,round\n1,a,first', /line 2.*"first"/],
    ['id,round\n1,1', /no id and label columns/],
    ['1,2,3', /no id and label columns/],
    ['', /empty/],
  ])('refuses %j', (text, message) => {
    expect(() => readLabelText(text)).toThrow(message);
  });
});

describe('writeCsv', () => {
  it('guards formulas, but not numbers', () => {
    const rows = [
      ['=1+1', '-1'],
      ['@a', -0.5],
      ['x;=y', '-1+A1'],
    ];
    expect(writeCsv(['id', 'label'], rows)).toBe(`id,label\n'=1+1,-1\n'@a,-0.5\n"x;=y",'-1+A1\n`);
    expect(writeCsv(['id'], [])).toBe('id\n');
  });

  it('writes any id and label so that it reads back unchanged', async () => {
    const specialTokens = fc.constantFrom(...`'=+-@\t\r\n ",;|#%1.\u00a0\uFEFF`, 'NA', 'id', 'label', 'sep=');
    const name = fc
      .oneof(
        fc.string({ unit: specialTokens, minLength: 1, maxLength: 5 }),
        fc.string({ unit: 'grapheme', minLength: 1 }),
      )
      .filter((text) => !text.includes('\uFFFD'));
    const pairs = fc.uniqueArray(fc.tuple(name, name), { minLength: 1, selector: ([id]) => id });
    const property = fc.property(pairs, async (rows) => {
      expect(readLabelText(writeCsv(['id', 'label'], rows))).toEqual(rows.map(([id, label]) => ({ id, label })));
      const table = writeCsv(
        ['id', 'label', 't0', 't1'],
        rows.map((row) => [...row, 0.5, -2]),
      );
      expect(await readText(table)).toMatchObject({
        ids: rows.map(([id]) => id),
        classes: rows.map(([, label]) => label),
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
