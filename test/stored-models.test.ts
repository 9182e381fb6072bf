import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readModel } from '../src/engine/inference/model-file.ts';
import { runCli, writeTempFile } from './support/files.ts';
import { FIXTURE_DIRECTORY, STORED_MODELS, trainStoredModel, writeUnseenFiles } from './support/stored-models.ts';

function runCommand(...args) {
  const { status, stdout, stderr } = runCli(...args);
  expect(status, stderr).toBe(0);
  return stdout;
}

/** Every key's path and the type of its value. Undefined values are omitted, and array elements share a path. */
function listKeyPaths(value, path = '') {
  if (value === undefined) return [];
  const ownPath = `${path}: ${value?.constructor.name}`;
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [ownPath];
  const childPaths = Object.entries(value).flatMap(([key, child]) =>
    listKeyPaths(child, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
  return [ownPath, ...childPaths];
}

const readKeyPaths = async (bytes) => new Set(listKeyPaths(await readModel({ name: 'model', bytes })));

describe.each(STORED_MODELS)('the stored model file $name', (fixture) => {
  const prefix = join(FIXTURE_DIRECTORY, fixture.name);
  const bytes = gunzipSync(readFileSync(`${prefix}.exemplar-model.gz`));

  test('gives the predictions of the build that wrote it', () => {
    const output = runCommand('apply', writeTempFile('stored.exemplar-model', bytes), writeUnseenFiles(fixture));
    expect(output).toBe(readFileSync(`${prefix}.csv`, 'utf8'));
  });

  // Predictions alone miss a renamed key that is optional, or that these inputs do not exercise.
  test('has no key that a newly trained model lacks', async () => {
    const currentPaths = await readKeyPaths(readFileSync(trainStoredModel(fixture, runCommand)));
    expect([...(await readKeyPaths(bytes)).difference(currentPaths)]).toEqual([]);
  });
});
