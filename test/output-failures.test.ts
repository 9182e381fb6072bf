import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTempDirectory, formatCsvRows, parseCsvRows, runCli, writeTempFile } from './support/files.ts';
import { generateRandomWalks } from './support/pools.ts';

const CLI_PATH = resolve('dist/lib/cli.js');
const METHOD_FLAGS = ['--representation', 'raw', '--model', '1nn'];

const pool = writeTempFile('pool.csv', formatCsvRows(generateRandomWalks(200, 30)));
const classPool = writeTempFile(
  'classes.csv',
  formatCsvRows(generateRandomWalks(30, 30).map((row, index) => [index % 2, ...row])),
);
const labels = writeTempFile('labels.csv', 'id,label\n1,a\n2,b\n3,a\n');
const model = join(createTempDirectory(), 'walks.exemplar-model');
const predict = ['predict', pool, '--labels', labels, ...METHOD_FLAGS];
const predictions = writeTempFile('predictions.csv', runCli(...predict, '--save-model', model).stdout);
const exportArgs = ['export', pool, '--labels', predictions];
const simulate = [
  'simulate',
  classPool,
  '--label-column',
  '1',
  '--selector',
  'random',
  ...METHOD_FLAGS,
  '--budgets',
  '3',
];

/** `script` starts the command line with `exec "$@"`. */
const runInShell = (script, args, cwd?) =>
  spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI_PATH, ...args], {
    encoding: 'utf8',
    cwd,
    timeout: 30_000,
  });

describe.skipIf(process.platform !== 'linux')('standard output', () => {
  describe.each([
    ['inspect', ['inspect', pool, '--values']],
    ['select', ['select', pool, '--budget', '5', '--representation', 'raw']],
    ['predict', predict],
    ['apply', ['apply', model, pool]],
    ['apply --json', ['apply', model, pool, '--json']],
    ['export', exportArgs],
    ['simulate', [...simulate, '--seeds', '1']],
    ['serve', ['serve', '--port', '0']],
    ['--version', ['--version']],
    ['predict --help', ['predict', '--help']],
  ])('of %s', (_, args) => {
    test('fails with the cause if it is truncated', () => {
      // The limit is 512 bytes, so the first write is partial.
      const directory = createTempDirectory();
      fs.writeFileSync(join(directory, 'out'), Buffer.alloc(510));
      const { status, stderr } = runInShell('ulimit -f 1; exec "$@" >> out', args, directory);
      expect(stderr).toMatch(/error: Cannot write to standard output: file too large \(EFBIG\)\.\n$/);
      expect(status).toBe(1);
    });

    test('fails with the cause if the device is full', () => {
      const { status, stderr } = runInShell('exec "$@" > /dev/full', args);
      expect(stderr).toMatch(/error: Cannot write to standard output: no space left on device \(ENOSPC\)\.\n$/);
      expect(status).toBe(1);
    });
  });

  test('is complete in a regular file', () => {
    const directory = createTempDirectory();
    expect(runInShell('exec "$@" > out', exportArgs, directory).status).toBe(0);
    expect(fs.readFileSync(join(directory, 'out'), 'utf8')).toBe(runCli(...exportArgs).stdout);
  });

  test('may be closed early by its reader', () => {
    const { stderr } = runInShell('("$@"; echo "status $?" >&2) | true', ['inspect', pool, '--values']);
    expect(stderr).toBe('status 0\n');
  });
});

describe.skipIf(process.platform === 'win32')('output files', () => {
  test.each([
    ['--save-model', [...predict, '--save-model'], true],
    ['--save-setup', [...simulate, '--seeds', '300', '--save-setup'], true],
    ['export --output', [...exportArgs, '--output'], false],
  ])('a failed %s leaves the directory unchanged', (_, args, hasEarlierFile) => {
    const directory = createTempDirectory();
    if (hasEarlierFile) fs.copyFileSync(model, join(directory, 'out'));
    const { status, stderr } = runInShell('ulimit -f 1; exec "$@"', [...args, 'out'], directory);
    expect(stderr).toContain('error: Cannot write out: file too large (EFBIG).');
    expect(status).toBe(1);
    const contents = fs.readdirSync(directory).map((name) => fs.readFileSync(join(directory, name), 'base64'));
    expect(contents).toEqual(hasEarlierFile ? [fs.readFileSync(model, 'base64')] : []);
  });

  test('a replaced model keeps its permissions and its symbolic link', () => {
    const target = writeTempFile('target', '');
    const link = join(createTempDirectory(), 'link');
    fs.chmodSync(target, 0o600);
    fs.symlinkSync(target, link);
    expect(runCli(...predict, '--save-model', link).status).toBe(0);
    expect(fs.readFileSync(target).equals(fs.readFileSync(model))).toBe(true);
    expect([fs.lstatSync(link).isSymbolicLink(), fs.statSync(target).mode & 0o777]).toEqual([true, 0o600]);
  });

  test('a named pipe is written to, and not replaced', async () => {
    const path = join(createTempDirectory(), 'pipe');
    execFileSync('mkfifo', [path]);
    const child = spawn(process.execPath, [CLI_PATH, ...predict, '--save-model', path], { stdio: 'ignore' });
    const [bytes] = await Promise.all([fs.promises.readFile(path), once(child, 'exit')]);
    expect([bytes.equals(fs.readFileSync(model)), fs.statSync(path).isFIFO()]).toEqual([true, true]);
  });

  /** Writes from a stream that stalls after its first chunk, until standard input ends. */
  async function startStalledWrite() {
    const directory = createTempDirectory();
    const script = `
      import { writeFileAtomically } from ${JSON.stringify(resolve('src/cli/output-file.ts'))};
      async function* generateChunks() {
        yield 'first';
        console.log('stalled');
        yield* process.stdin;
      }
      await writeFileAtomically('out', generateChunks(), { replace: false });`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: directory });
    onTestFinished(() => void child.kill('SIGKILL'));
    await once(child.stdout, 'data');
    expect(fs.readdirSync(directory)).toEqual([expect.stringMatching(/\.tmp$/)]);
    return { directory, child };
  }

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s during a write leaves no file', async (signal) => {
    const { directory, child } = await startStalledWrite();
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
    expect(fs.readdirSync(directory)).toEqual([]);
  });

  test('a file that appears during an export is not replaced', async () => {
    const { directory, child } = await startStalledWrite();
    fs.writeFileSync(join(directory, 'out'), 'user data');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([1, null]);
    expect(fs.readdirSync(directory)).toEqual(['out']);
    expect(fs.readFileSync(join(directory, 'out'), 'utf8')).toBe('user data');
  });

  test('Ctrl+C during an export leaves no partial file', async () => {
    const rows = generateRandomWalks(4000, 200);
    const largePool = writeTempFile('large.csv', formatCsvRows(rows));
    const allLabels = writeTempFile(
      'labels.csv',
      formatCsvRows([['id', 'label'], ...rows.map((_, index) => [index + 1, 'a'])]),
    );
    const directory = createTempDirectory();
    const args = ['export', largePool, '--labels', allLabels, '--format', 'ts', '--output', join(directory, 'out.ts')];
    const child = spawn(process.execPath, [CLI_PATH, ...args], { stdio: 'ignore' });
    const watcher = fs.watch(directory).once('change', () => child.kill('SIGINT'));
    await once(child, 'exit');
    watcher.close();
    // On a busy machine, the export may finish before the signal arrives.
    for (const name of fs.readdirSync(directory)) {
      expect(name).toBe('out.ts');
      expect(fs.readFileSync(join(directory, name), 'utf8').match(/:a$/gm)).toHaveLength(rows.length);
    }
    expect(child.signalCode ?? fs.readdirSync(directory)[0]).toMatch(/^(SIGINT|out\.ts)$/);
  });
});

describe('apply, on a directory with a readable table and', () => {
  function applyToDirectory(writeOtherFiles) {
    const directory = createTempDirectory();
    fs.writeFileSync(join(directory, 'good.csv'), formatCsvRows(generateRandomWalks(5, 30, 2)));
    writeOtherFiles(directory);
    return runCli('apply', model, directory, '--json');
  }

  test.each([
    ['empty.csv', ''],
    ['broken.csv', 'not,a\ntable,here\n'],
    ['broken.wav', 'RIFF'],
    ['broken.npy', '\0\0\0'],
    ['broken.zip', 'PK\x03\x04\0\0'],
    ['unsupported.h5', '\x89HDF\r\n\x1a\n\0'],
    ['broken.txt', '1,2,3\n4,"5,6\n7,x,9\n'],
  ])('%s, fails after the other predictions', (name, text) => {
    const { status, stdout, stderr } = applyToDirectory((directory) =>
      fs.writeFileSync(join(directory, name), text, 'latin1'),
    );
    expect(stderr).toContain(`skipped ${name}: `);
    expect(stderr).toContain('error: 1 file could not be read.');
    expect([status, JSON.parse(stdout).length]).toEqual([1, 5]);
  });

  test.skipIf(process.platform === 'win32')('a broken symbolic link, fails', () => {
    const { status, stderr } = applyToDirectory((directory) => fs.symlinkSync('missing', join(directory, 'link.csv')));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/skipped link\.csv: .*no such file/)]);
  });

  test('files that are not data, succeeds', () => {
    const files = {
      README: 'Recorded in 2024.\n',
      'README.md': '# Data\n',
      'README.txt': 'Rates\n100 200\n300 x\n',
      'protocol.txt': 'Each walk was recorded at 100 Hz.\nSee the paper, page 4.\n',
      'photo.png': '\x89PNG\r\n\x1a\n\0\0',
      'counts.csv': 'label,count,labeled,guessed\na,5,2,3\n',
      'hypnogram.edf': `${'0'.padEnd(252)}1   EDF Annotations`.padEnd(512),
      'plot.py': 'import numpy\n',
      'settings.json': '{"rate": 100}',
      'labels.csv': 'id,label\nfirst,a\nsecond,b\n',
      'walks.exemplar-model': fs.readFileSync(model),
    };
    const { status, stdout, stderr } = applyToDirectory((directory) => {
      for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(directory, name), text, 'latin1');
    });
    expect([status, JSON.parse(stdout).length], stderr).toEqual([0, 5]);
  });
});

test.skipIf(process.platform === 'win32')('apply may write its output into the directory that it reads', () => {
  const directory = createTempDirectory();
  fs.copyFileSync(pool, join(directory, 'pool.csv'));
  expect(runInShell('exec "$@" > answers.csv', ['apply', model, '.'], directory).status).toBe(0);
});

test('apply fails if it cannot read a file that is named as an argument', () => {
  const { status, stdout } = runCli('apply', model, pool, writeTempFile('scan.pdf', '%PDF-1.4'));
  expect([status, parseCsvRows(stdout).length]).toEqual([1, 200]);
});

test.each([
  [METHOD_FLAGS, 'the signal values of 3 labeled series. Share'],
  [['--distance', 'dtw'], 'the signal values of 3 labeled series. Share'],
  [['--representation', 'pca', '--model', 'llgc'], 'the signal values of 3 labeled series, and of 197 unlabeled'],
  [['--representation', 'shape'], 'the signal values of 3 labeled series, and of 197 unlabeled'],
  [['--layout', 'features'], 'the table values of 3 labeled series. Share'],
  [[], 'features of 3 labeled series, and of 197 unlabeled series that its method needs, but not their samples.'],
])('--save-model with %j says that the file holds %s', (flags, expected) => {
  const path = join(createTempDirectory(), 'model');
  expect(runCli('predict', pool, '--labels', labels, ...flags, '--save-model', path).stderr).toContain(
    `note: The model file holds ${expected}`,
  );
});
