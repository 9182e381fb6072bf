import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from '@playwright/test';
import { createTempDirectory, parseCsvRows } from '../test/support/files.ts';
import { createRandomWalkCsv, getButton } from './support/workbench.ts';

// Without this, the test runner's own settings would leak into the installs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(FORCE_COLOR|npm_(package|lifecycle|config_(local_)?prefix))/.test(name),
  ),
);
const runCommand = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

test('installed from its tarball, the package serves the workbench, selects, and is a typed library', async ({
  page,
}) => {
  // Pack a copy without scripts, because `prepare` would rebuild `dist` while other tests use it.
  const [packageDirectory, installDirectory] = [createTempDirectory(), createTempDirectory()];
  const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  cpSync('dist', join(packageDirectory, 'dist'), { recursive: true });
  writeFileSync(join(packageDirectory, 'package.json'), JSON.stringify(manifest));
  const tarball = join(packageDirectory, runCommand(packageDirectory, 'npm', 'pack', '--silent').trim());
  writeFileSync(join(installDirectory, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(installDirectory, 'signals.csv'), createRandomWalkCsv(3000, 60));
  runCommand(installDirectory, 'npm', 'install', '--prefer-offline', tarball);

  const binaryPath = join(installDirectory, 'node_modules/.bin/exemplar');
  expect(
    parseCsvRows(runCommand(installDirectory, binaryPath, 'select', 'signals.csv', '--budget', '1%')),
  ).toHaveLength(30);

  const [, example] = /```ts\n(.*?)```/s.exec(readFileSync('docs/command-line.md', 'utf8'));
  for (const name of ['example.ts', 'example.js']) writeFileSync(join(installDirectory, name), example);
  runCommand(
    installDirectory,
    resolve('node_modules/.bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'esnext',
    'example.ts',
  );
  expect(runCommand(installDirectory, process.execPath, 'example.js')).toMatch(/id: '1',\s+label: '(odd|even)'/);

  const server = spawn(binaryPath, ['--port', '0'], { cwd: installDirectory });
  try {
    await page.goto(String((await once(server.stdout, 'data'))[0]).trim());
    await getButton(page, 'Label it: Heartbeats').click();
    await getButton(page, /^Pick \d+ series/).click();
    await expect(page.getByRole('listbox')).toBeVisible();
  } finally {
    server.kill();
  }
});
