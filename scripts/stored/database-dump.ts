// Copies the workbench's IndexedDB database to and from JSON Lines: the version, then one line for each object store.

import type { Page } from '@playwright/test';
import { type ArrayLocation, decodeTaggedJson, encodeTaggedJson } from '../../src/io/container/tagged-json.ts';

interface StoreDump {
  name: string;
  keyPath: string | string[] | null;
  keys: IDBValidKey[];
  values: unknown[];
}

type DatabaseDump = [{ version: number }, ...StoreDump[]];

/** Runs in the page. Throws for a value that `page.evaluate` would not transfer intact, such as a Map. */
async function readStores(): Promise<DatabaseDump> {
  const getResult = <Result>(request: IDBRequest<Result>) =>
    new Promise<Result>((resolve) => request.addEventListener('success', () => resolve(request.result)));
  async function encodeBlobs(value: unknown): Promise<unknown> {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if (value instanceof Blob) return { blobBytes: await value.bytes(), type: value.type };
    if (!Array.isArray(value) && value.constructor !== Object) throw new TypeError(`${value} is not plain data.`);
    for (const [key, field] of Object.entries(value)) Reflect.set(value, key, await encodeBlobs(field));
    return value;
  }
  const database = await getResult(indexedDB.open('exemplar'));
  const dump: DatabaseDump = [{ version: database.version }];
  for (const name of database.objectStoreNames) {
    const store = database.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([getResult(store.getAllKeys()), getResult(store.getAll())]);
    await encodeBlobs(values);
    dump.push({ name, keyPath: store.keyPath, keys, values });
  }
  database.close();
  return dump;
}

/** Runs in the page. */
async function writeStores(dump: unknown): Promise<void> {
  const [{ version }, ...stores] = dump as DatabaseDump;
  function decodeBlobs(value: unknown): unknown {
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
    if ('blobBytes' in value) return new Blob([value.blobBytes as BlobPart], value as BlobPropertyBag);
    for (const [key, field] of Object.entries(value)) Reflect.set(value, key, decodeBlobs(field));
    return value;
  }
  indexedDB.deleteDatabase('exemplar');
  const request = indexedDB.open('exemplar', version);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, keys, values } of stores) {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const [index, value] of values.entries()) store.add(decodeBlobs(value), keyPath ? undefined : keys[index]);
    }
  };
  await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
  request.result.close();
}

/** Omits each record of the `caches` store that takes more than `maxCacheLength` characters. */
export async function dumpDatabase(page: Page, maxCacheLength: number) {
  const dump = await page.evaluate(readStores);
  const encodeBase64 = (bytes: Uint8Array) => ({ entry: Buffer.from(bytes).toString('base64') });
  const serialize = (value: unknown) => `${JSON.stringify(encodeTaggedJson(value, encodeBase64))}\n`;
  const [{ version }, ...stores] = dump;
  for (const store of stores.filter(({ name }) => name === 'caches')) {
    const isIncluded = store.values.map((value) => serialize(value).length <= maxCacheLength);
    store.keys = store.keys.filter((_, index) => isIncluded[index]);
    store.values = store.values.filter((_, index) => isIncluded[index]);
  }
  return { version, jsonLines: dump.map(serialize).join('') };
}

/** Replaces the database, and opens the start page. */
export async function restoreDatabase(page: Page, jsonLines: string): Promise<void> {
  const decodeBase64 = ({ entry }: ArrayLocation) => Uint8Array.from(Buffer.from(entry, 'base64')).buffer;
  const lines = jsonLines.trim().split('\n');
  // A page of the same origin that does not open the database itself.
  await page.goto('icon.svg');
  await page.evaluate(writeStores, lines.map((line) => decodeTaggedJson(JSON.parse(line), decodeBase64)) as unknown);
  await page.goto('./');
}
