import { describe, expect, it } from 'vitest';
import { readPlain, readText } from '../../../../test/support/reading.ts';
import type { ReadOptions } from '../../read-options.ts';

const VALUES = [
  [1.5, -2, 1234.5],
  [4, 0.25, 6],
];

function generateLines(count: number, formatLine: (row: number) => string): string {
  return Array.from({ length: count }, (_, row) => formatLine(row)).join('\n');
}

describe('one table, as different programs write it', () => {
  it.each([
    ['commas', 'id,t0,t1,t2\na,1.5,-2,1234.5\nb,4,0.25,6\n'],
    ['no header and no final line end', 'a,1.5,-2,1234.5\nb,4,0.25,6'],
    ['mixed line ends', 'id,t0,t1,t2\ra,1.5,-2,1234.5\r\nb,4,0.25,6\n'],
    ['tabs and a byte-order mark', '\uFEFFID\tt0\tt1\tt2\na\t1.5\t-2\t1234.5\nb\t4\t0.25\t6'],
    ['pipes', 'id|t0|t1|t2\na|1.5|-2|1234.5\nb|4|0.25|6'],
    ['runs of spaces and tabs', '  a   1.5e0 \t-2  1.2345E+03 \n  b   4  .25  +6.\n'],
    ['decimal commas and grouped thousands', 'id;t0;t1;t2\na;1,5;-2;1.234,5\nb;4;0,25;6\n;;;\n'],
    ['decimal commas between spaces', 'a 1,5 -2 1234,5\nb 4 0,25 6'],
    ['quoted decimal commas', 'id,t0,t1,t2\na,"1,5",-2,"1 234,5"\nb,4,"0,25",6'],
    ['quotes, spaces and a typeset minus', '"id", "t0", "t1", "t2"\n"a", "1.5", "−2", "1,234.5"\nb , 4, 0.25, 6'],
    ['a sep line', 'sep=;\nid;t0;t1;t2\na;1.5;-2;1234.5\nb;4;0.25;6'],
    ['trailing separators and empty rows', 'id,t0,t1,t2,\n\na,1.5,-2,1234.5,\n  \n,,,,\nb,4,0.25,6,\n'],
    ['titles and settings', '"Run" 4,,,\nRate,250\n\nid,t0,t1,t2\na,1.5,-2,1234.5\nb,4,0.25,6'],
    ['a title without a header', 'Bench run\na,1.5,-2,1234.5\nb,4,0.25,6'],
    ['a title one cell short of the table', 'Bench run 12\na 1.5 -2 1234.5\nb 4 0.25 6'],
    ['comments', '# rig 2, "left\nid,t0,t1,t2\na,1.5,-2,1234.5\n# pause\nb,4,0.25,6'],
    ['a header in a comment', '# id t0 t1 t2\na 1.5 -2 1234.5\nb 4 0.25 6'],
    ['units', 'id,t0,t1,t2\n,mV,mV,mV\na,1.5,-2,1234.5\nb,4,0.25,6'],
    ['a pandas index beside ids', ',id,0,1,2\n0,a,1.5,-2,1234.5\n1,b,4,0.25,6'],
    ['a pandas index of names', ',0,1,2\na,1.5,-2,1234.5\nb,4,0.25,6'],
    ["R's short header", '"V1" "V2" "V3"\n"a" 1.5 -2 1234.5\n"b" 4 0.25 6'],
    ['wavelengths as names', 'name,400,402,404\na,1.5,-2,1234.5\nb,4,0.25,6'],
    ['a margin', ',,,,\n,id,t0,t1,t2\n,a,1.5,-2,1234.5\n,b,4,0.25,6'],
    ['the id last', 't0,t1,t2,id\n1.5,-2,1234.5,a\n4,0.25,6,b'],
  ])('reads %s', async (_, text) => {
    expect(await readText(text)).toMatchObject({ ids: ['a', 'b'], values: VALUES, classes: undefined });
  });

  it.each([
    ['0,1,2\n1.5,-2,1234.5\n4,0.25,6', '--no-header'],
    ['1,2,3\n1.5,-2,1234.5\n4,0.25,6', '--no-header'],
    [',0,1,2\n1,1.5,-2,1234.5\n2,4,0.25,6', 'index'],
    ['"","V1","V2","V3"\n"1",1.5,-2,1234.5\n"2",4,0.25,6', 'index'],
    ['V1,V2,V3\n1,1.5,-2,1234.5\n2,4,0.25,6', 'index'],
    ['site,t0,t1,t2\nnorth,1.5,-2,1234.5\nsouth,4,0.25,6', 'column 1 ("site")'],
    ['t2,t1,t0\n1.5,-2,1234.5\n4,0.25,6', '"t1" comes after "t2"'],
  ])('numbers the rows of %j from 1, with a note', async (text, note) => {
    expect(await readText(text)).toMatchObject({
      ids: ['1', '2'],
      values: VALUES,
      notes: expect.stringContaining(note),
    });
  });
});

describe('values', () => {
  it('takes inner blanks as gaps and trailing ones as padding', async () => {
    const { values } = await readText('id,t0,t1,t2,t3\na,NA,1,,2\nb,1,#N/A,null,2\nc,1,2,NaN,NaN\nd,3');
    expect(values).toEqual([[null, 1, null, 2], [1, null, null, 2], [1, 2], [3]]);
  });

  it('keeps a short first row, and a first row that only might be a header', async () => {
    expect((await readText('7\n1,2,3,4\n5,6,7,8')).values).toHaveLength(3);
    expect(await readText('1,2,3\n4,5,6')).toMatchObject({
      ids: ['1', '2'],
      notes: expect.stringContaining('--header'),
    });
  });

  it('leaves out a row without values, says so, and keeps the numbering', async () => {
    expect(await readText('1.5,2\nNaN,NaN\n3,4')).toMatchObject({
      ids: ['1', '3'],
      notes: expect.stringContaining('line 2'),
    });
  });

  it('reads rows far longer than those at the top', async () => {
    const { values } = await readText(`${generateLines(300, () => '1.5,2')}\n${'3,'.repeat(5000)}`, { layout: 'rows' });
    expect(values[300]).toEqual(Array(5000).fill(3));
  });
});

describe('ids and classes', () => {
  it('keeps ids as typed', async () => {
    expect((await readText('id,t0,t1\n007,1,2\n1.0,1,2\n#3,1,2\n" x\ny",1,2')).ids).toEqual([
      '007',
      '1.0',
      '#3',
      ' x\ny',
    ]);
  });

  it.each(['Label', 'CLASS', 'target', 'Species', 'true_label', 'classId', 'Label (0 = normal)'])(
    'never takes a column named %s as a sample',
    async (name) => {
      const text = `t0,${name},t1,t2\n1.5,1,-2,1234.5\n4,,0.25,6`;
      expect(await readText(text)).toMatchObject({ values: VALUES, classes: ['1', null] });
      expect(await readText(text, { labelColumn: 'none' })).toMatchObject({ values: VALUES, classes: undefined });
    },
  );

  it.each(['Set_TRAIN', 'dir/Set_TEST.tsv', 'set_train.TXT', 'Set_Test.csv'])(
    'reads %s as the UCR layout',
    async (name) => {
      const text = ' 1.0000000e+00 1.5 -2 1234.5 NaN\n-1.0000000e+00 4 0.25 6 NaN';
      expect(await readText(text, {}, name)).toMatchObject({ values: VALUES, classes: ['1', '-1'] });
    },
  );

  it('takes no class from a file that is only named like the UCR layout', async () => {
    expect(await readText('1.5,-2,1234.5\n4,0.25,6', {}, 'X_train.csv')).toMatchObject({
      values: VALUES,
      classes: undefined,
    });
  });

  it('takes repeated unnamed text as the class', async () => {
    expect((await readText('target,1,2\nother,3,4\ntarget,5,6\nother,7,8')).classes).toEqual([
      'target',
      'other',
      'target',
      'other',
    ]);
  });

  it('keeps unnamed class codes and counts as samples, and names the flag', async () => {
    const coded = generateLines(6, (row) => `0.${row}1,1.${row}1,${row % 2}`);
    expect(await readText(coded)).toMatchObject({
      classes: undefined,
      notes: expect.stringContaining('--label-column 3'),
    });
    expect((await readText(coded, { labelColumn: '3' })).classes).toEqual(['0', '1', '0', '1', '0', '1']);
    expect((await readText(generateLines(4, (row) => `${row + 1},0.5,0.7`))).notes).toContain('--id-column 1');
  });

  it('applies the options', async () => {
    const text = 'x;y;z\nday;age;kind;a;b;c\n2024-01-01;31;p;1,5;-2;1234,5\n2024-01-02;45;q;4;0,25;6';
    const options: ReadOptions = { skipLines: 1, idColumn: 'DAY', labelColumn: '3', ignoreColumns: ['age'] };
    expect(await readText(text, options)).toMatchObject({
      ids: ['2024-01-01', '2024-01-02'],
      classes: ['p', 'q'],
      values: VALUES,
    });
  });

  it('asks for the encoding rather than garble a name', async () => {
    const file = { name: 'old.csv', bytes: Buffer.from('id,t0,t1\ncafé,1,2', 'latin1') };
    await expect(readPlain([file])).rejects.toThrow(/line 2.*--encoding/);
    expect((await readPlain([file], { encoding: 'windows-1252' })).ids).toEqual(['café']);
  });
});

describe('invalid tables', () => {
  it.each<[string, RegExp, ReadOptions?]>([
    ['', /^data.csv: There is no data/],
    ['id,t0,t1', /no series under the header/],
    ['id,t0,t1\r\n\r\n"a\r\nb",1,2\r\nc,1,oops', /line 5, column 3 \("t1"\), "oops"/],
    ['id,t0,t1,t2\na,1,oops,3', /"oops"/],
    ['id,x,y,z\na,1,oops,3', /"oops"/],
    ['1.5,oops,3\n4,5,6', /line 1, column 2, "oops"/],
    ['1.5,2,3\n4,5,6,oops', /line 2, column 4, "oops"/],
    ['1,0x10,3\n4,5,6', /"0x10"/],
    ['1,2\n3,-Inf', /line 2.*infinite/],
    ['1,2\n3,1e101', /line 2.*beyond/],
    ['id,t0,t1\na,1,2\n"b,3,4\n"c",5,6', /line 3, the quote/],
    ['id,t0,t1\na,1,2\nb,3,4,5', /line 3 there are 4 cells/],
    ['id,t0,t1\na,1,2\nb,1,2\na,3,4', /"a" is on both line 2 and line 4/],
    ['id,t0,t1\na,1,2\n,3,4', /id on line 3 is blank/],
    ['a,b\n"1,234",5\n6,7', /1234 or 1.234.*--decimal/],
    ['a;b\n1.234;5\n6;7', /1.234 or 1234.*--decimal/],
    ['a;b\n1,5;2,5\n3.5;4', /"3.5" is not a number with a decimal comma/],
    ['id,x,y\na,1 mV,2 mV\nb,3 mV,4 mV', /No column holds numbers.*"1 mV"/],
    ['id,t0\na,NaN', /only gaps/],
    [generateLines(50, (row) => `0.${row},1.5`), /--layout rows/],
    ['id,t0\na,1', /no column "kind" \(--label-column\)/, { labelColumn: 'kind' }],
    ['id,t0\na,1', /two things/, { idColumn: '1', labelColumn: 'id' }],
    ['id,t0\na,1', /not an encoding/, { encoding: 'klingon' }],
    [`1${',1'.repeat(1_100_000)}`, /1,000,000 cells in a row/],
  ])('names the cause (%#)', async (text, message, options) => {
    await expect(readText(text, options)).rejects.toThrow(message);
  });
});
