// Fixtures for the offline tests, shared by both browsers and both distribution forms.
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { formatCsvRows, parseCsvRows, runCli, writeTempFile } from '../../test/support/files.ts';
import { createRandomWalkCsv } from './workbench.ts';

/** Creates a data set large enough to use helper workers, with the CLI's picks, their labels, and its predictions. */
export function createWorkflowFixture() {
  const file = writeTempFile('walks.csv', createRandomWalkCsv(1500, 64));
  const picks = parseCsvRows(runCli('select', file, '--budget', 6).stdout).map(([id], index) => [
    id,
    index % 2 ? 'b' : 'a',
  ]);
  const labels = writeTempFile('labels.csv', formatCsvRows([['id', 'label'], ...picks]));
  return { file, picks, expected: runCli('predict', file, '--labels', labels).stdout };
}

const resolveFixtures = (...names) => names.map((name) => resolve('test/fixtures', name));

/** Returns one list of input paths per format reader. */
export const listFormatFixtures = () => [
  ...['book.xlsx', 'lists.parquet', 'compressed.mat', 'set.npz', 'fortran.npy', 'night.edf', 'pcm_16.wav'].map((name) =>
    resolveFixtures(name),
  ),
  resolveFixtures('r212.hea', 'r212.dat'),
  ...['stereo-16.flac', 'mono-mp3.mp3', 'vorbis.ogg', 'opus.opus'].map((name) => resolveFixtures(`sound/${name}`)),
  [writeTempFile('a.csv.gz', gzipSync(createRandomWalkCsv(13, 20)))],
  [writeTempFile('a.ts', '@problemName a\n@classLabel true x y\n@data\n1,2,3:x\n4,5,6:y\n')],
  [writeTempFile('a.arff', '@relation a\n@attribute t0 numeric\n@attribute t1 numeric\n@data\n1,2\n3,4\n5,6\n')],
  [writeTempFile('a.libsvm', '1 1:0.5 2:1\n2 1:3 3:1\n')],
];

/** Runs in a page or a worker. Sends each kind of request to `origin`, and resolves when all have settled. */
export function attemptNetworkRequests(origin) {
  const baseUrl = `${origin}/refused`;
  const waitForLoadOrError = (target) =>
    new Promise((resolve) => Object.assign(target, { onload: resolve, onerror: resolve }));
  const requests = [
    () => fetch(`${baseUrl}/fetch`, { method: 'POST', mode: 'no-cors', body: 'signals' }),
    () => waitForLoadOrError(new WebSocket(`${baseUrl.replace('http', 'ws')}/socket`)),
    () => import(`${baseUrl}/module.js`),
    () => importScripts(`${baseUrl}/script.js`),
    () => waitForLoadOrError(Object.assign(new Image(), { src: `${baseUrl}/image` })),
  ];
  return Promise.allSettled(requests.map(async (sendRequest) => sendRequest())).then(() => {});
}

/** The paths that `attemptNetworkRequests` requests from a page with no Content Security Policy. */
export const ATTEMPTED_REQUEST_PATHS = ['fetch', 'socket', 'module.js', 'image'].map((path) => `/refused/${path}`);
