import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createTextFile, readPlain, readText } from '../../../../test/support/reading.ts';

const parseUtcSeconds = (text) => Date.parse(`${text}Z`) / 1000;
const generateLines = (count, formatLine) => Array.from({ length: count }, (_, row) => formatLine(row)).join('\n');

describe('one recording, as instruments write it', () => {
  it.each([
    ['plain', 'time,x,y\n0,1.5,4\n0.5,,5\n1,3,6'],
    ['newest first', 'Time;x;y\n1,0;3;6\n0,5;NA;5\n0,0;1,5;4'],
    ['shuffled', 't,x,y\n0.5,,5\n0,1.5,4\n1,3,6'],
    ['in milliseconds', 'x,y,time_ms\n1.5,4,0\n-,5,500\n3,6,1000'],
    ['with units under the header', 'Time,x,y\n(ms),(V),(V)\n\n0,1.5,4\n500,,5\n1000,3,6'],
    ['with a unit that names a time', 'time,x,y\nms,V,V\n0,1.5,4\n500,,5\n1000,3,6'],
    [
      'under an oscilloscope’s settings',
      'Model,TDS\nSample Interval,0.5\nRecord Length,3\n\nTIME,x,y\n-5.0e-01,1.5,4\n0.0e+00,,5\n5.0e-01,3,6',
    ],
    [
      'by PhysioNet',
      "'Elapsed time','x','y'\n'hh:mm:ss.mmm','mV','mV'\n'0:00.000',1.5,4\n'0:00.500',-,5\n'0:01.000',3,6",
    ],
    [
      'by a field logger',
      '"TOA5","hut"\n"TIMESTAMP","RECORD","x","y"\n"TS","RN","V","V"\n"","","Smp","Avg"\n"2024-01-01 00:00:00",7,1.5,4\n"2024-01-01 00:00:00.5",8,"NAN",5\n"2024-01-01 00:00:01",9,3,6',
    ],
    ['from a database', 'id,timestamp,x,y\n11,1700000000000,1.5,4\n12,1700000000500,NULL,5\n13,1700000001000,3,6'],
    ['by pandas', ',x,y\n2024-01-01 00:00:00.000,1.5,4\n2024-01-01 00:00:00.500,,5\n2024-01-01 00:00:01.000,3,6'],
    [
      'with a date and a clock',
      'Date,Time,x,y\n31.12.2023,23:59:59.5,1.5,4\n01.01.2024,00:00:00,,5\n01.01.2024,00:00:00.5,3,6',
    ],
    ['with two times', 'time,elapsed,x,y\n10:00:00,0,1.5,4\n10:00:00.5,0.5,,5\n10:00:01,1,3,6'],
    ['past midnight', 'clock,x,y\n23:59:59.5,1.5,4\n00:00:00,,5\n00:00:00.5,3,6'],
    ['past midnight, newest first', 'clock,x,y\n12:00:00.5 AM,3,6\n12:00:00 AM,,5\n11:59:59.5 PM,1.5,4'],
    ['with pandas’s index of seconds', ',x,y\n0.0,1.5,4\n0.5,,5\n1.0,3,6'],
    ['with pandas’s spans', ',x,y\n0 days 23:59:59.500000,1.5,4\n1 days 00:00:00,,5\n1 days 00:00:00.500000,3,6'],
    ['with MATLAB’s spans', 'Time,x,y\n0 sec,1.5,4\n0.5 sec,,5\n1 sec,3,6'],
    ['with a clock of six digits', 'time,x,y\n235959.0,1.5,4\n235959.5,,5\n000000.0,3,6'],
    [
      'with a column for each part of the date',
      'year,month,day,hour,minute,second,x,y\n2023,12,31,23,59,59.5,1.5,4\n2024,1,1,0,0,0,,5\n2024,1,1,0,0,0.5,3,6',
    ],
    [
      'under settings that are as wide as the table',
      'Model,M\nProbe,10,10\nUnits,V,V\nLabel,,\nTIME,x,y\n0,1.5,4\n0.5,,5\n1,3,6',
    ],
    [
      'with its step beside the header',
      'X,x,y,Start,Increment,\nSequence,Volt,Volt,-6e-03,5e-01,\n0,1.5,4,\n1,,5,\n2,3,6,',
    ],
    ['with a restart and a closing remark', 'time,x,y\n0,1.5,4\ntime,x,y\n0.5,,5\n1,3,6\nEnd of log'],
  ])('%s', async (_, text) => {
    const { ids, channels, named, rate } = await readText(text);
    expect({ ids, channels, rate }).toEqual({
      ids: ['data.csv'],
      channels: [
        [
          [1.5, null, 3],
          [4, 5, 6],
        ],
      ],
      rate: [2],
    });
    expect(named.map(({ name }) => name)).toEqual(['x', 'y']);
  });

  it('takes the rate from the settings above a lone column', async () => {
    expect(await readText('Name,A\nVersion,1.9\nSample Rate,512 hertz\nUnit,µV\n\n0.5\n1\n2')).toMatchObject({
      values: [[0.5, 1, 2]],
      rate: [512],
    });
  });

  it('keeps measurements whose names suggest a role', async () => {
    const formatRow = (index) => [Math.sin(index), Math.cos(index), Math.sin(2 * index)].join();
    expect(
      (await readText(`time,Id,target,T\n${generateLines(9, (index) => `${index},${formatRow(index)}`)}`)).channels[0],
    ).toHaveLength(3);
    expect((await readText(`T,RH,P\n${generateLines(9, formatRow)}`)).values[1]).toEqual(
      formatRow(1).split(',').map(Number),
    );
  });

  it('keeps units, and each time where the steps are uneven', async () => {
    const { named, times, rate } = await readText('t (min),ECG [mV]\n0,1\n1,2\n2,3\n9,4');
    expect([named, [...times[0]], rate]).toEqual([
      [{ name: 'ECG', unit: 'mV' }],
      [0, 60, 120, 540],
      [expect.closeTo(1 / 60)],
    ]);
  });

  it('reads a lone column, and a sample counter, without a rate', async () => {
    expect(await readText('v\n1\n""\n3')).toMatchObject({ values: [[1, null, 3]], facts: {} });
    expect((await readText('1.5\n2\n\n3')).notes).toContain('line 3');
    expect(await readText(`sample #,a\n${generateLines(30, (row) => `${row},0.5`)}`)).toMatchObject({
      channels: [[Array(30).fill(0.5)]],
      facts: {},
    });
  });

  it('keeps the order of the hour that a clock repeats', async () => {
    const text = ['01:30', '02:00', '02:30', '02:00', '02:30', '03:00']
      .map((clock, index) => `2025-10-26 ${clock},${index}`)
      .join('\n');
    expect(await readText(text)).toMatchObject({
      values: [[0, 1, 2, 3, 4, 5]],
      notes: expect.stringContaining('summer time'),
    });
  });

  it('is the same wherever the text is split into chunks', async () => {
    const text = `time,x,note\r\n${generateLines(250_000, (row) => `${row / 4},${row % 97},"é\n"\r`)}\nlast,oops,`;
    await expect(readText(text)).rejects.toThrow('line 500002');
    const { values, extras } = await readText(text.slice(0, -10));
    expect([values[0].length, values[0].every((value, row) => value === row % 97), extras]).toEqual([
      250_000,
      true,
      { note: ['é\n'] },
    ]);
  });
});

describe('times', () => {
  it.each([
    '2024-02-13 21:05:07',
    '2024/2/13 21:05:07',
    '13/02/2024 21:05:07',
    '2/13/24 9:05:07 PM',
    '13.02.24 21:05:07,000',
    '13-Feb-2024 21:05:07',
    'Feb 13, 2024 9:05:07 p.m.',
    'Tue, 13 Feb 2024 21:05:07 GMT',
    '20240213T210507',
    '2024-02-14T02:35:07+05:30',
    '2024-02-13 16:05:07 -0500',
    '2024年2月13日 21:05:07',
    'Tue Feb 13 21:05:07 2024',
    '2024-02-13 16:05:07 EST',
    '1707858307',
    '1707858307000',
    '1707858307000000000',
  ])('reads %s', async (cell) => {
    expect((await readText(`time\tv\n${cell}\t1`)).time).toEqual([
      expect.closeTo(parseUtcSeconds('2024-02-13T21:05:07'), 4),
    ]);
  });

  it('reads a spreadsheet’s day numbers', async () => {
    expect(await readText('Date,v\n45335.000000,1\n45335.041667,2')).toMatchObject({
      time: [parseUtcSeconds('2024-02-13T00:00')],
      rate: [1 / 3600],
    });
  });

  it('puts any shuffle of any instants in order, whatever their zones', async () => {
    const stamps = fc.uniqueArray(fc.tuple(fc.integer({ min: 0, max: 4e9 }), fc.integer({ min: -12, max: 14 })), {
      minLength: 1,
      selector: ([second]) => second,
    });
    const formatTimestamp = ([second, zone]) =>
      `${new Date(1000 * (second + 3600 * zone)).toISOString().slice(0, 19)}${zone < 0 ? '-' : '+'}${String(Math.abs(zone)).padStart(2, '0')}:00`;
    await fc.assert(
      fc.property(stamps, async (rows) => {
        const { values } = await readText(
          `when,v\n${rows.map((row) => `${formatTimestamp(row)},${row[0]}`).join('\n')}`,
        );
        expect(values[0]).toEqual(rows.map(([second]) => second).sort((a, b) => a - b));
      }),
    );
  });

  it('infers the date order from the whole file, or else requires it', async () => {
    const createDailyLog = (count) =>
      `date,v\n${generateLines(24 * count, (row) => `03/${1 + Math.floor(row / 24)}/2024 ${row % 24}:00,${row}`)}`;
    for (const count of [2, 14])
      expect((await readText(createDailyLog(count))).time).toEqual([parseUtcSeconds('2024-03-01T00:00')]);
    await expect(readText(createDailyLog(1))).rejects.toThrow(/"03\/1\/2024".*--date-order/);
    expect((await readText(createDailyLog(1), { dateOrder: 'dmy' })).time).toEqual([
      parseUtcSeconds('2024-01-03T00:00'),
    ]);
  });

  it.each([
    ['time,v\n2024-02-28,1\n2024-02-30,2\n2024-03-01,3', /line 3.*"2024-02-30" is not a time/],
    ['time,v\n0,1\n,2\n2,3', /line 3.*no time/],
    ['time,v\n10:00,1\n10:61,2\n11:00,3', /line 3.*"10:61"/],
    ['time,v\n2024-01-01 10:00Z,1\n2024-01-01 11:00,2', /Only some times/],
    ['time,v\n0,1\n1,2\n2,3\n0,4\n1,5\n2,6', /starts again.*--id-column/],
    [`time,v\n${generateLines(30, (row) => `${(row % 15) + (row < 15 ? 0 : 0.3)},1`)}`, /starts again/],
    ['time,v\n0,1\n1,oops\n2,3', /line 3.*"oops"/],
  ])('names the cause (%#)', async (text, message) => {
    await expect(readText(text)).rejects.toThrow(message);
  });
});

describe('several series, a sample a row', () => {
  const EXPECTED_SERIES = {
    ids: ['p', 'q'],
    channels: [
      [
        [1, 2],
        [10, 20],
      ],
      [
        [5, 6, 7],
        [50, 60, 70],
      ],
    ],
  };

  it.each([
    'id,time,x,y\np,0,1,10\nq,0,5,50\np,1,2,20\nq,1,6,60\nq,2,7,70',
    'time,x,y,sensor\n1,2,20,p\n0,1,10,p\n2,7,70,q\n1,6,60,q\n0,5,50,q',
    'subject,clock,x,y\np,23:59,1,10\np,00:00,2,20\nq,23:58,5,50\nq,23:59,6,60\nq,00:00,7,70',
    `id,time,variable,value\n${['p,0,x,1', 'p,0,y,10', 'p,1,y,20', 'p,1,x,2', 'q,0,x,5', 'q,1,x,6', 'q,2,x,7', 'q,0,y,50', 'q,1,y,60', 'q,2,y,70'].join('\n')}`,
  ])('reads long form (%#)', async (text) => {
    expect(await readText(text)).toMatchObject(EXPECTED_SERIES);
  });

  it('joins the columns that together identify the series', async () => {
    const text = `subject,trial,time,x\n${generateLines(12, (row) => `s${Math.floor(row / 6)},${Math.floor(row / 3) % 2},${row % 3},${row}`)}`;
    expect((await readText(text)).ids).toEqual(['s0/0', 's0/1', 's1/0', 's1/1']);
  });

  it('keeps stacked tables apart where there is no time', async () => {
    expect((await readText(`tid,v\n${generateLines(16, (row) => `${(row >> 2) % 2},${row}`)}`)).ids).toEqual([
      '0',
      '1',
      '0 (2)',
      '1 (2)',
    ]);
  });

  it('keeps a constant class and extra column, and reads a changing class as annotations', async () => {
    const text = 'id,time,x,label,site,mood\np,0,1,a,n,up\np,1,2,a,n,down\nq,0,3,b,s,up';
    expect(await readText(text)).toMatchObject({
      classes: ['a', 'b'],
      extras: { site: ['n', 's'] },
      notes: expect.stringContaining('"mood"'),
    });
    const { marks, classes } = await readText('time,x,label\n0,1,\n1,2,a\n2,3,a\n3,4,b');
    expect([marks, classes]).toEqual([
      [
        [
          { start: 1, length: 2, text: 'a' },
          { start: 3, length: 1, text: 'b' },
        ],
      ],
      undefined,
    ]);
  });

  it('reads a series a column', async () => {
    expect(await readText('time,p,q\n0,1,5\n1,,6\n2,3,', { layout: 'columns' })).toMatchObject({
      ids: ['p', 'q'],
      values: [
        [1, null, 3],
        [5, 6],
      ],
    });
  });

  it('keeps a date beside a series a row, and a number that is no sample', async () => {
    expect(await readText('date,age,t0,t1,t2\n2024-01-01,31,1,2,3\n2024-01-02,45,4,5,6')).toMatchObject({
      values: [
        [1, 2, 3],
        [4, 5, 6],
      ],
      extras: { date: ['2024-01-01', '2024-01-02'], age: ['31', '45'] },
    });
  });

  it('reads a series a file, with channels matched by name', async () => {
    const files = [
      createTextFile(`x,y\n${generateLines(20, () => '1,2')}`, 'a.csv'),
      createTextFile(`Y,X\n${generateLines(21, () => '4,3')}`, 'b.csv'),
    ];
    const { ids, channels } = await readPlain(files);
    expect([ids, channels.map((item) => item.map(([first]) => first))]).toEqual([
      ['a.csv', 'b.csv'],
      [
        [1, 2],
        [3, 4],
      ],
    ]);
  });
});
