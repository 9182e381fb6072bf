// Writes a database of version 2 with one recording of any length, as the released fixtures migrate too quickly to kill.

import type { Page } from '@playwright/test';

export const RELEASED_PROJECT = { id: 'released', name: 'walk', file: 'walk.csv', windowLength: 500 };
const LABEL_COUNT = 100;
/** A prime, so that a chunk at another offset has other values. */
const PERIOD_LENGTH = 1009;

export function createReleasedSamples(sampleCount: number): Float64Array {
  return new Float64Array(sampleCount).map((_, index) => (index % PERIOD_LENGTH) / 8);
}

/** Runs in the page. */
async function writeStores(
  input: typeof RELEASED_PROJECT & { period: number[]; sampleCount: number; labelCount: number },
) {
  const { id, name, file, windowLength, period, sampleCount, labelCount } = input;
  const values = new Float64Array(sampleCount).map((_, index) => period[index % period.length]);
  const itemCount = sampleCount / windowLength;
  const starts = Array.from({ length: itemCount }, (_, item) => item * windowLength);
  const createClass = (slot: number) => ({
    type: 'create-class',
    class: { id: `class${slot}`, name: `Class ${slot + 1}`, color: '#0072b2', slot },
  });
  const steps = [
    [createClass(0), createClass(1)],
    ...starts
      .slice(0, labelCount)
      .map((_, item) => [{ type: 'label', items: [item], classId: `class${item % 2}`, source: 'person', round: 1 }]),
  ];
  indexedDB.deleteDatabase('exemplar');
  const request = indexedDB.open('exemplar', 2);
  request.onupgradeneeded = () => {
    const database = request.result;
    const [items, chunks, log] = ['items', 'values', 'log', 'batches', 'caches', 'lab', 'backups'].map((store) =>
      database.createObjectStore(store),
    );
    database.createObjectStore('projects', { keyPath: 'id' }).add({
      id,
      name,
      files: [file],
      notes: [],
      summary: {
        items: itemCount,
        channels: 1,
        length: { min: windowLength, max: windowLength },
        missing: 0,
        table: false,
      },
      readOptions: { cut: 'windows', window: `${windowLength}` },
      reader: 'reader',
      createdAt: 1,
      changedAt: steps.length,
      labeledCount: labelCount,
      place: {},
    });
    const facts = {
      recording: starts.map(() => file),
      start: starts,
      end: starts.map((start) => start + windowLength),
    };
    items.add(
      {
        ids: starts.map((start) => `${file}:${start}-${start + windowLength}`),
        channels: 1,
        offsets: Uint32Array.from([...starts, sampleCount]),
        facts,
        recordings: { ids: [file], channels: 1, offsets: Uint32Array.of(0, sampleCount) },
      },
      [id, 0],
    );
    // The items' copy of the samples, and then the recording's.
    for (const setOffset of [0, sampleCount])
      for (let offset = 0; offset < sampleCount; offset += 2 ** 19)
        chunks.add(values.slice(offset, offset + 2 ** 19), [id, setOffset + offset]);
    for (const [index, changes] of steps.entries())
      log.add({ kind: index ? 'step' : 'start', changes, at: index + 1, by: 'reader' }, [id, index]);
  };
  await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
  request.result.close();
}

/** Replaces the database from a page that does not open it. Returns the class name of each labeled id. */
export async function writeReleasedDatabase(page: Page, url: string, sampleCount: number) {
  const { file, windowLength } = RELEASED_PROJECT;
  await page.goto(new URL('icon.svg', url).href);
  const period = [...createReleasedSamples(PERIOD_LENGTH)];
  await page.evaluate(writeStores, { ...RELEASED_PROJECT, period, sampleCount, labelCount: LABEL_COUNT });
  return new Map(
    Array.from({ length: LABEL_COUNT }, (_, item) => [
      `${file}:${item * windowLength}-${(item + 1) * windowLength}`,
      `Class ${1 + (item % 2)}`,
    ]),
  );
}
