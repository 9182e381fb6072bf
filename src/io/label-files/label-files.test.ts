import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { createTextFile } from '../../../test/support/reading.ts';
import { createWorkbook, createZip } from '../../../test/support/workbook.ts';
import { writeCsv } from '../exports/csv-writer.ts';
import { readSeries } from '../import/read.ts';
import { readLabelFiles, readLabels } from './labels.ts';

const series = { ids: ['071', '072', '073'], extras: [{ name: 'category', cells: ['in', 'out', 'in'] }] };
const numberedSeries = { ids: ['0', '1', '2', '3', '4'], extras: [{ name: 'Probe', cells: [...'43210'] }] };
const EXPECTED = ['071=gut', '073=böse'];

async function readPairs(file, options = { series }) {
  const { labels } = await readLabelFiles([typeof file === 'string' ? createTextFile(file) : file], options);
  return labels.map(({ id, label }) => `${id}=${label}`);
}

describe('columns', () => {
  it.each([
    'Titel;;\nProbe;Standort;label\n071;Nord;gut\n073;Süd;böse',
    'Standort,Probe,diagnosis\nNord,071,gut\nSüd,073,böse',
    'Messungen, April\n\nProbe\tBefund\n071\tgut\n073\tböse',
    'subject,Probe,label\nAda,071,gut\nAda,073,böse',
    'label,Probe\ngut,071\nböse,073',
    ',Probe,label\n0,071,gut\n1,073,böse',
    'id,label,source,confidence,category\n071,gut,person,1,in\n073,böse,person,1,in',
    'id,stands_for,round,category,label\n071,2,1,in,gut\n073,1,1,in,böse',
    'id,category\n071,gut\n073,böse',
  ])('detects them in %j', async (text) => {
    expect(await readPairs(text)).toEqual(EXPECTED);
  });

  it.each([',label', ',0', '"","species"', 'Unnamed: 0,target', 'index,diagnosis'])(
    'reads the index under %j as the id',
    (header) => {
      expect(readLabels(createTextFile(`${header}\n3,a\n0,b`))).toEqual([
        { id: '3', label: 'a' },
        { id: '0', label: 'b' },
      ]);
    },
  );

  it('reads an unnamed first column as the id in a wider table, unless there is an id column', async () => {
    expect(await readPairs(',site,label\n3,x,a\n0,x,b', {})).toEqual(['3=a', '0=b']);
    expect(await readPairs(',id,label\n0,3,a\n1,4,b', { series: numberedSeries })).toEqual(['3=a', '4=b']);
  });

  it('does not mistake a first row with an unknown id for a header', async () => {
    expect(await readPairs('070,x\n071,gut')).toEqual(['070=x', '071=gut']);
    expect(await readPairs('typo,gut\n071,gut')).toEqual(['typo=gut', '071=gut']);
  });

  it.each([
    ['id,stands_for,round,category,diagnosis\n071,2,1,in,gut\n073,1,1,in,böse', { classColumn: 'diagnosis' }],
    ['id,stands_for,round,category,Befund\n071,2,1,in,gut\n073,1,1,in,böse', { classColumn: '5' }],
    ['id,class,label\n071,x,gut\n073,y,böse', { classColumn: 'LABEL' }],
    ['Probe;Standort;Befund\n071;Nord;gut\n073;Süd;böse', { classColumn: 'Befund' }],
    ['071,Nord,gut\n073,Süd,böse', { classColumn: '3' }],
    ['Probe,Referenz,label\n071,072,gut\n073,071,böse', { idColumn: 'Probe' }],
    ['id,Probe,label\n1,071,gut\n2,073,böse', { idColumn: 'Probe' }],
  ])('requires a column choice for %j', async (text, choice) => {
    await expect(readPairs(text)).rejects.toMatchObject({ option: Object.keys(choice)[0] });
    expect(await readPairs(text, { series, ...choice })).toEqual(EXPECTED);
  });

  it('requires a class column for a batch without its data', () => {
    expect(() => readLabels(createTextFile('id,stands_for,round,category,Befund\n1,2,1,in,gut'))).toThrow(
      '--labels-class-column',
    );
  });

  it('does not match the numbers of an extra column with row numbers', async () => {
    await expect(readPairs('Probe,label\n4,a\n3,b', { series: numberedSeries })).rejects.toThrow('--id-column');
  });

  it('reads a chosen column of corrections beside predictions', async () => {
    const text = 'id,label,source,corrected label\n071,x,model,gut\n072,x,model,\n073,x,model,böse';
    expect((await readLabelFiles([createTextFile(text)])).notes.join()).toContain('ignored "corrected label"');
    expect(await readPairs(text, { classColumn: 'corrected label' })).toEqual(EXPECTED);
  });
});

describe('class names', () => {
  const readNames = (names) =>
    readLabels(createTextFile(`id,label\n${names.map((name, index) => `${index},${name}`).join('\n')}`)).map(
      ({ label }) => label,
    );

  it('skips placeholders', () => {
    expect(readNames(['N/A', 'n/a', 'null', '?', '#VALUE!', 'None', 'Na', '"?"'])).toEqual(['None', 'Na', '?']);
  });

  it('unifies equivalent spellings only', () => {
    const names = readNames(['1', '1.0', 'café', 'cafe\u0301', 'a b', 'a\u00a0b', 'a  b', '1.1', '1.10', '01', 'A b']);
    expect(names).toEqual(['1', '1', 'café', 'café', 'a b', 'a b', 'a b', '1.1', '1.10', '01', 'A b']);
  });

  it('reads back a written class that looks like a placeholder', async () => {
    const rows = [
      ['1', '?'],
      ['2', 'N/A'],
    ];
    expect(await readPairs(writeCsv(['id', 'label'], rows), {})).toEqual(['1=?', '2=N/A']);
  });
});

describe('formats', () => {
  const text = 'id;label\n071;gut\n073;böse\n';
  const rows = [['Titel'], ['Probe', 'label'], ['071', 'gut'], ['072', 'N/A'], ['073', 'böse']];

  it('reads gzip, zip and xlsx', async () => {
    expect(await readPairs({ name: 'a.csv.gz', bytes: gzipSync(text) })).toEqual(EXPECTED);
    expect(
      await readPairs({ name: 'a.zip', bytes: await createZip({ 'a.csv': '071,gut', 'b.csv': '073,böse' }) }),
    ).toEqual(EXPECTED);
    const bytes = await createWorkbook({ About: [['Author', 'Ada']], Labels: rows });
    expect(await readPairs({ name: 'a.xlsx', bytes })).toEqual(EXPECTED);
  });

  it('keeps every digit of a large id in a workbook', async () => {
    const bytes = await createWorkbook({ Labels: [[9007199254740993n, 'a']] });
    expect(await readPairs({ name: 'a.xlsx', bytes }, {})).toEqual(['9007199254740993=a']);
  });

  it('asks for the sheet if several have labels', async () => {
    const file = { name: 'a.xlsx', bytes: await createWorkbook({ Ada: [['071', 1]], Ben: rows }) };
    await expect(readPairs(file)).rejects.toThrow('"Ada", "Ben" (--labels-sheet)');
    expect(await readPairs(file, { series, sheet: 'ben' })).toEqual(EXPECTED);
    expect(await readPairs(file, { series, sheet: '1' })).toEqual(['071=1']);
  });

  it('reads the same ids and classes from Parquet as the data reader', async () => {
    const file = { name: 'lists.parquet', bytes: readFileSync('test/fixtures/lists.parquet') };
    const data = await readSeries([file], { idColumn: 'age' });
    expect(await readPairs(file, { series: data.series })).toEqual(
      data.series.ids.flatMap((id, item) => (data.classes[item] ? `${id}=${data.classes[item]}` : [])),
    );
  });

  it.each(['range-named', 'range-unnamed', 'range-large'])(
    'reads the pandas index of %s.parquet as the id',
    async (name) => {
      const file = { name: 'a.parquet', bytes: readFileSync(`test/fixtures/alignment/${name}.parquet`) };
      const data = await readSeries([file]);
      const { labels } = await readLabelFiles([file], { series: data.series, classColumn: '1' });
      expect(labels.map(({ id }) => id)).toEqual(data.series.ids);
    },
  );

  it('asks for the encoding, and never decodes UTF-8 with that of the data', async () => {
    const file = { name: 'a.csv', bytes: Buffer.from(text, 'latin1') };
    await expect(readPairs(file)).rejects.toMatchObject({
      answers: expect.arrayContaining([{ name: 'windows-1252: 073;böse', value: 'windows-1252' }]),
    });
    expect(await readPairs(file, { encoding: 'windows-1252' })).toEqual(EXPECTED);
    for (const input of [file, text])
      expect(await readPairs(input, { fallbackEncoding: 'windows-1252' })).toEqual(EXPECTED);
    expect(await readPairs({ name: 'a.csv', bytes: Buffer.from(text, 'utf16le') }, { encoding: 'utf-16le' })).toEqual(
      EXPECTED,
    );
  });
});
