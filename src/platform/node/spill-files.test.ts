import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { spillToTemporaryFile } from './spill-files.ts';

const DESCRIPTOR_DIRECTORY = '/proc/self/fd';

const countSpillFiles = () =>
  readdirSync(DESCRIPTOR_DIRECTORY)
    .map((descriptor) => `${DESCRIPTOR_DIRECTORY}/${descriptor}`)
    .filter((path) => existsSync(path) && /exemplar-.*\(deleted\)/.test(readlinkSync(path))).length;

it.skipIf(!existsSync(DESCRIPTOR_DIRECTORY))(
  'frees the files of unreachable chunks, and keeps the others',
  async () => {
    const keptChunk = spillToTemporaryFile(Uint8Array.of(1, 2, 3));
    const bytes = new Uint8Array(2 ** 27);
    for (let index = 0; index < 5; index++) {
      spillToTemporaryFile(bytes);
      await setImmediate();
      await setImmediate();
    }
    // The kept one, the current one, and the one that was current at the last collection.
    expect(countSpillFiles()).toBeLessThanOrEqual(3);
    expect([...keptChunk.read(1, 3)]).toEqual([2, 3]);
  },
);
