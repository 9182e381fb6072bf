import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory, formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { generateRandomWalks } from './support/pools.ts';

const HEADER = ['id', 'class', 't0', 't1', 't2'];
const pool = writeTempFile(
  'pool.csv',
  formatCsvRows([
    HEADER,
    ['z9', 'low', 0, 0, 0],
    ['007', 'high', 9, 9, 9],
    ['b', 'low', 1, 1, 1],
    ['a', 'high', 10, 10, 10],
    ['m', 'low', 3, 3, 3],
  ]),
);
const labels = writeTempFile('labels.csv', 'id,label\na,high\nz9,low\n');

describe('inspect', () => {
  test('gives the summary, and values with null for a gap', () => {
    const file = writeTempFile('gaps.csv', 'id,t0,t1,t2\na,1,,100000.01\nb,4,5\n');
    expect(JSON.parse(runCli('inspect', file, '--json', '--values').stdout)).toMatchObject({
      items: 2,
      channels: 1,
      length: { min: 2, max: 3 },
      missing: 1,
      skipped: [],
      series: [
        { id: 'a', values: [[1, null, 100000.01]] },
        { id: 'b', values: [[4, 5]] },
      ],
    });
  });

  test('reads a directory, qualifies colliding ids, and lists a bad file', () => {
    const directory = createTempDirectory();
    writeFileSync(join(directory, 'a.csv'), '1.5,2,3\n');
    writeFileSync(join(directory, 'b.csv'), '4.5,5,6\n');
    writeFileSync(join(directory, 'empty.csv'), '');
    writeFileSync(join(directory, '.DS_Store'), '\0');
    const { series, skipped } = JSON.parse(runCli('inspect', directory, '--values').stdout);
    expect(series.map(({ id }) => id)).toEqual(['a.csv:1', 'b.csv:1']);
    expect(skipped.map(({ file }) => file)).toEqual(['empty.csv']);
  });
});

describe('select', () => {
  test('prints ids first, with what each stands for', () => {
    expect(runCli('select', pool, '--budget', '40%').stdout).toBe('id,stands_for,round\n007,2,1\nb,3,1\n');
  });

  test('does not offer what the label file marks as unsure', () => {
    const marked = writeTempFile('own.csv', 'id,label,unsure\nb,low,\n007,,yes\na,,yes\nm,,yes\n');
    expect(parseCsvRows(runCli('select', pool, '--budget', 1, '--labels', marked).stdout)[0][0]).toBe('z9');
  });

  test('selects series far from the labeled ones', () => {
    const { stdout } = runCli(
      'select',
      pool,
      '--budget',
      1,
      '--labels',
      writeTempFile('l.csv', 'id,label\nb,low\n'),
      '--json',
    );
    expect(JSON.parse(stdout)).toEqual([{ id: '007', stands_for: 2, round: 1 }]);
  });
});

describe('predict', () => {
  const options = ['--labels', labels, '--model', '1nn', '--representation', 'raw'];

  test('prints every series in input order, and scores only the predictions', () => {
    const { stdout, stderr } = runCli('predict', pool, ...options);
    expect(stdout).toBe(
      'id,label,source,confidence\nz9,low,person,1\n007,high,model,0.9\nb,low,model,0.9\na,high,person,1\nm,low,model,0.7\n',
    );
    expect(stderr).toContain('100.0% of the 3 guesses');
  });

  test('takes its own output as labels, except the predictions', () => {
    const { stdout } = runCli('predict', pool, ...options);
    expect(runCli('predict', pool, ...options, '--labels', writeTempFile('out.csv', stdout)).stdout).toBe(stdout);
  });

  test('with --apply, labels name the pool even where ids repeat', () => {
    const unseen = writeTempFile('new.csv', 'id,t0,t1,t2\na,2,2,2\n');
    expect(parseCsvRows(runCli('predict', pool, ...options, '--apply', unseen).stdout)).toEqual([
      ['a', 'low', 'model', '0.8', 'no'],
    ]);
  });
});

test.each([
  [['select', pool, '--budget', 6], 'only 5'],
  [['select', pool, '--budget', 0], 'count such as 40'],
  [['select', pool, '--budget', 0.1], 'share such as 10%'],
  [['select', pool], '--budget'],
  [['select', pool, '--budget', 1, '--selector', 'best'], 'Choose from'],
  [['select', pool, '--budget', 1, '--set', 'colour=red'], 'no setting "colour"'],
  [['select', 'absent.csv', '--budget', 1], 'no such file'],
  [['predict', pool, '--labels', writeTempFile('l.csv', 'id,label\n7,x\n')], '"7"'],
  [['predict', pool, '--labels', labels, '--model', 'self-training', '--set', 'step=0.5'], 'whole number'],
  [['inspect', writeTempFile('bad.csv', 'id,t0,t1\na,1,2\nb,oops,3\nc,4,5\n')], 'oops'],
  [['select', pool, '--budget', 1, '--selector', 'ward', '--distance', 'dtw'], 'Use kmedoids'],
  [['simulate', writeTempFile('plain.csv', 'id,t0,t1\na,1,2\nb,3,4\n')], 'no class column'],
  [['simulate', pool, '--setup', labels], 'not a set-up file'],
  [['slect', pool], 'no command "slect"'],
])('fails with its cause and no stack: %#', (args, cause) => {
  const { status, stdout, stderr } = runCli(...args);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test('serves the workbench alone, and fails when its port is in use', async () => {
  const server = spawn(process.execPath, ['dist/lib/cli.js', '--port', '0']);
  onTestFinished(() => void server.kill());
  const address = new URL(String((await once(server.stdout, 'data'))[0]).trim());
  expect(address.hostname).toBe('127.0.0.1');
  expect(await (await fetch(address)).text()).toContain('<title>Exemplar</title>');
  expect((await fetch(`${address}..%2flib/cli.js`)).status).toBe(404);
  expect(runCli('--port', address.port)).toMatchObject({ status: 1, stderr: expect.stringContaining('is taken') });
});

describe('simulate', () => {
  const createLabeledCsv = (seed) =>
    formatCsvRows([
      ['class', 't0', 't1', 't2'],
      ...generateRandomWalks(40, 3, seed).map((row) => [row[2] > 0 ? 'up' : 'down', ...row]),
    ]);
  const [train, testSplit] = [
    writeTempFile('toy_TRAIN.csv', createLabeledCsv(1)),
    writeTempFile('toy_TEST.csv', createLabeledCsv(2)),
  ];

  test('runs every combination at 5% to 95% by default', () => {
    const rows = JSON.parse(
      runCli('simulate', train, '--selector', 'ward,random', '--model', '1nn,llgc', '--set', 'alpha=0.9', '--json')
        .stdout,
    );
    expect(new Set(rows.map(({ pipeline }) => pipeline)).size).toBe(4);
    expect(rows.filter(({ pipeline }) => /random.*llgc.*alpha=0.9/.test(pipeline)).map(({ budget }) => budget)).toEqual(
      Array.from({ length: 19 }, (_, i) => `${5 * i + 5}%`),
    );
  });

  test('pairs X_TEST with X_TRAIN by name, as files or in a directory', () => {
    const directory = join(createTempDirectory(), 'toy');
    for (const file of [train, testSplit]) cpSync(file, join(directory, basename(file)));
    const runSimulate = (...files) =>
      runCli('simulate', ...files, '--selector', 'random', '--budgets', '5', '--seeds', 1).stdout;
    const expected = runSimulate(train, '--test', testSplit);
    expect([runSimulate(testSplit, train), runSimulate(directory), parseCsvRows(expected).length]).toEqual([
      expected,
      expected,
      1,
    ]);
  });

  test('a saved set-up repeats the run, and refuses other data', () => {
    const setup = join(createTempDirectory(), 'setup.json');
    const first = runCli(
      'simulate',
      train,
      '--test',
      testSplit,
      '--pipeline',
      'selector=kmeans,be=1',
      '--budgets',
      '4,8',
      '--seed',
      7,
      '--table',
      'runs',
      '--save-setup',
      setup,
    );
    expect(parseCsvRows(first.stdout)).toHaveLength(15);
    expect(runCli('simulate', train, '--test', testSplit, '--setup', setup, '--table', 'runs').stdout).toBe(
      first.stdout,
    );
    expect(runCli('simulate', testSplit, '--test', train, '--setup', setup).stderr).toContain('needs the data of toy');
  });
});

describe('recordings', () => {
  const log = writeTempFile(
    'log.csv',
    formatCsvRows([
      ['when', 'v', 'site'],
      ...[1, 2, 9, 8, 1, 1].map((value, index) => [`2025-03-30 0${index}:30`, value, 'hut']),
    ]),
  );

  test('windows come back with their file, range, time and extra columns, in any zone', () => {
    const labelPath = writeTempFile('labels.csv', 'id,label\nlog.csv:0-2,low\nlog.csv:2-4,high\n');
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const zone of ['Europe/Berlin', 'Pacific/Apia']) {
      vi.stubEnv('TZ', zone);
      const { stdout } = runCli(
        'predict',
        log,
        '--window',
        '2h',
        '--labels',
        labelPath,
        '--model',
        '1nn',
        '--representation',
        'raw',
      );
      expect(stdout.split('\n')[0]).toBe('id,label,source,confidence,file,start,end,time,site');
      expect(parseCsvRows(stdout)[1]).toEqual([
        'log.csv:2-4',
        'high',
        'person',
        '1',
        'log.csv',
        '2',
        '4',
        '2025-03-30T02:30:00',
        'hut',
      ]);
      expect(parseCsvRows(stdout)[2][1]).toBe('low');
    }
  });

  test('any of a record’s files stands for it, and each channel keeps its own rate', () => {
    for (const name of ['r212', 'r212.dat', 'r212.atr'])
      expect(
        JSON.parse(runCli('inspect', `test/fixtures/${name}`, '--channels', 'lead v,1', '--json').stdout),
      ).toMatchObject({ channelNames: [{ name: 'lead V' }, { name: 'I' }], skipped: [] });
    const [{ values, rates }] = JSON.parse(runCli('inspect', 'test/fixtures/night.edf', '--values').stdout).series;
    expect([rates, values.map(({ length }) => length)]).toEqual([
      [20, 8],
      [80, 32],
    ]);
  });

  test('sheets and variables are chosen by flag', () => {
    expect(parseCsvRows(runCli('inspect', 'test/fixtures/book.xlsx', '--sheet', 'Wide').stdout)[0][0]).toBe('3');
    expect(runCli('inspect', 'test/fixtures/plain.mat', '--variable', 'nope').stderr).toContain('"cube"');
  });
});
