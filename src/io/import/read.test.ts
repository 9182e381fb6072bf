import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTextFile, readPlain } from '../../../test/support/reading.ts';
import { InputError } from '../../common/errors.ts';
import { readLabels } from '../label-files/labels.ts';
import { catchInputError } from '../messages.ts';
import { DECIMALS, LAYOUTS, SEPARATORS } from '../read-options.ts';
import { readSeries, readUncut } from './read.ts';

describe('several files', () => {
  const first = createTextFile('id,label,t0,t1\na,x,1,2', 'one.csv');

  it('joins them, and skips a bad one', async () => {
    const result = await readPlain([
      first,
      createTextFile('1,2\n3,oops', 'bad.csv'),
      createTextFile('b,3,4,5', 'two.csv'),
    ]);
    expect(result).toMatchObject({
      ids: ['a', 'b'],
      classes: ['x', null],
      values: [
        [1, 2],
        [3, 4, 5],
      ],
    });
    expect(result.skipped).toEqual([{ file: 'bad.csv', reason: expect.stringContaining('oops') }]);
  });

  it('qualifies every id once two collide', async () => {
    expect((await readPlain([first, createTextFile('a,3,4\nb,5,6', 'd/two.csv')])).ids).toEqual([
      'one.csv:a',
      'd/two.csv:a',
      'd/two.csv:b',
    ]);
    await expect(readSeries([first, first])).rejects.toThrow('one.csv is given twice');
  });

  it('fails when none can be read', async () => {
    await expect(readSeries([createTextFile('', 'a.csv'), createTextFile('', 'b.csv')])).rejects.toThrow(
      /None of the 2 files.*a.csv.*b.csv/s,
    );
  });

  it('reports progress up to 1', async () => {
    const fractions: number[] = [];
    await readSeries([first, createTextFile('b,1.5,2', 'two.csv')], {}, (fraction) => fractions.push(fraction));
    expect(fractions).toEqual([expect.closeTo(0.76, 1), 1]);
  });
});

/** Of the first file, whether it can be read or not. */
async function previewTable(file, options = {}) {
  const previews = [];
  await catchInputError(() =>
    readUncut(
      [file],
      options,
      () => {},
      (_, preview) => previews.push(preview),
    ),
  );
  return previews[0].table;
}

describe('files that cannot be read', () => {
  it.each([
    [createTextFile('\xd0\x11\x01\0', 'book.xls'), /older.*xlsx or CSV/],
    [createTextFile('PK\x03\x04\0\0', 'book.xlsx'), /damaged/],
    [createTextFile('MATLAB 7.3 MAT-file, Platform', 'a.mat'), /7\.3.*-v7/],
    [createTextFile('ftyp', 'call.m4a'), /as WAV/],
    [createTextFile('x', 'all.tar.gz'), /Unpack/],
    [createTextFile('[[1,2],[3,4]]', 'data'), /JSON.*as CSV/],
    [createTextFile('\x01\0\x02\0', 'data.bin'), /binary.*as CSV/],
    [createTextFile('\x01\0\x02\0', '100.dat'), /\.hea/],
    [createTextFile('100 1 360\n100.dat 16\n', '100.hea'), /"100.dat", which is not beside it/],
    [{ name: 'objects.npy', bytes: readFileSync('test/fixtures/objects.npy') }, /Python objects.*padded with NaN/],
  ])('names the format and the remedy (%#)', async (file, message) => {
    await expect(readSeries([file])).rejects.toThrow(message);
  });

  it('refuses one that is too large without reading it', async () => {
    await expect(readSeries([{ name: 'a.csv', size: 2e12, read: () => expect.unreachable() }])).rejects.toThrow(
      '1,000,000,000,000 bytes',
    );
  });
});

describe('the preview', () => {
  it('shows the ends of a wide table, and every column that is not a sample', async () => {
    const names = Array.from({ length: 30 }, (_, column) => (column === 20 ? 'class' : `t${column}`));
    const preview = await previewTable(
      createTextFile(`Title\n\n${names.join(';')}\n${`${'1,5;'.repeat(30)}\n`.repeat(9)}`),
    );
    expect(preview).toMatchObject({
      text: { encoding: 'utf-8', separator: 'semicolon' },
      decimal: 'comma',
      skipLines: 2,
      header: true,
      columnCount: 30,
    });
    expect(preview?.columns.slice(11).map(({ number }) => number)).toEqual([12, 21, 28, 29, 30]);
    expect(preview?.columns[12]).toEqual({ number: 21, name: 'class', role: 'class' });
    expect(preview?.rows).toEqual(Array(6).fill(Array(16).fill('1,5')));
  });

  it('is available despite invalid content and options', async () => {
    expect(await previewTable(createTextFile('time,x\n"0,oops'), { idColumn: 'absent' })).toBeDefined();
  });
});

it('returns a consistent result or an InputError for a truncated or altered file', async () => {
  const originals = fc.constantFrom(
    'Run 3\n\nid,label,t0,t1,t2\n"a",x,1.5,2,3e-2\nb,y,NaN,5,6\n# end\nc,x,7,8\n',
    'sep=;\r\n;0;1\r\n0;1,5;2\r\n1;3;1.234,5\r\n',
    'id,time,x\na,23:59:59,1\nb,00:00:01,2\na,00:00:02,3\n',
    'date;v;label\n13/01/24 9:00;1;p\n14/01/24 9:00;2;q\n',
    '# t0 t1\n 1 0.5\n 2 0.7\n',
    'id,label,round\n1,a,1\n2,"b",2\n',
  );
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",;\t \r\n#.-e0')));
  const column = fc.constantFrom('none', '1', '2', '9', 'id');
  const options = fc.oneof(
    fc.constant({}),
    fc.record(
      {
        layout: fc.constantFrom(...LAYOUTS),
        timeColumn: column,
        channelColumn: column,
        separator: fc.constantFrom(...SEPARATORS),
        decimal: fc.constantFrom(...DECIMALS),
        skipLines: fc.nat(8),
        header: fc.boolean(),
        idColumn: column,
        labelColumn: column,
        ignoreColumns: fc.array(column, { maxLength: 2 }),
      },
      { requiredKeys: [] },
    ),
  );
  const edits = fc.array(fc.tuple(fc.nat(70), byte), { maxLength: 6 });
  const property = fc.property(originals, edits, fc.nat(120), options, async (text, changes, length, choices) => {
    const bytes = new TextEncoder().encode(text).slice(0, length);
    for (const [offset, value] of changes) bytes[offset] = value;
    const file = { name: 'Set_TRAIN.csv', bytes };
    await catchInputError(() => readLabels(file));
    const result = await catchInputError(() => readSeries([file], choices));
    if (result instanceof InputError) return void expect(result.message).toMatch(/^Set_TRAIN.csv: /);
    const { ids, offsets, values } = result.series;
    expect(new Set(ids).size).toBe(offsets.length - 1);
    expect(result.classes ?? ids).toHaveLength(ids.length);
    expect(offsets.at(-1) * result.series.channels).toBe(values.length);
    expect(offsets.slice(1).every((end, item) => end > offsets[item])).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
