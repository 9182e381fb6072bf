import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseCsvRows, runCli, writeTempFile } from './support/files.ts';

const pool = writeTempFile(
  'pool.csv',
  'id,label,category,t0,t1,t2\na,,in,0,0,0\nb,,in,9,9,9\nc,,out,1,1,1\nd,,out,8,8,8\ne,,in,2,2,2\n',
);
const METHOD = ['--model', '1nn', '--representation', 'raw'];
const runPredict = (...flags) => runCli('predict', pool, ...METHOD, ...flags);
const getClasses = ({ stdout }) => parseCsvRows(stdout).map(([, label]) => label);

test('points out predictions that were corrected in place', () => {
  const { stdout } = runPredict('--labels', writeTempFile('labels.csv', 'a,low\nb,high\n'));
  const corrected = writeTempFile('corrected.csv', stdout.replace('c,low', 'c,high').replace('d,high', 'd,new'));
  const results = [
    runPredict('--labels', corrected),
    runPredict('--labels', corrected, '--apply', pool),
    runCli('select', pool, ...METHOD, '--budget', 1, '--labels', corrected),
  ];
  for (const { stderr } of results)
    expect(stderr).toMatch(
      /Skipped 3 rows.*source to "person".*2 skipped rows differ.*"d" has "new", "c" has "high"\./s,
    );
  expect(runPredict('--labels', writeTempFile('same.csv', stdout)).stderr).not.toContain('differ');
});

test('asks which column of a batch holds the classes', () => {
  const [header, first, second] = runCli('select', pool, '--budget', 2).stdout.split('\n');
  const batch = writeTempFile('batch.csv', `${header},diagnosis\n${first},x\n${second},y\n`);
  expect(runPredict('--labels', batch)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"category", "diagnosis" (--labels-class-column)'),
  });
  expect(new Set(getClasses(runPredict('--labels', batch, '--labels-class-column', 'diagnosis')))).toEqual(
    new Set('xy'),
  );
});

test('reads every --labels file, and refuses two labels for one id', () => {
  const first = writeTempFile('first.csv.gz', gzipSync('Titel\nProbe;Ort;label\na;Nord;gut\n'));
  const second = writeTempFile('second.csv', Buffer.from('id;label\nb;böse\n', 'latin1'));
  expect(runPredict('--labels', first, '--labels', second).stderr).toMatch(/second.csv: .*--labels-encoding/);
  const result = runPredict('--labels', first, '--labels', second, '--labels-encoding', 'windows-1252');
  expect(getClasses(result)).toEqual(['gut', 'böse', 'gut', 'böse', 'gut']);
  expect(runPredict('--labels', first, '--labels', writeTempFile('third.csv', 'a,other\n'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"gut" in first.csv and "other" in third.csv'),
  });
});
