import { TextReader, Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';

/** A manifest and an entry `a` of six bytes. Deflated, as another program would write them. */
export async function createTestZip(manifest, name = 'exemplar.json') {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await zip.add(name, new TextReader(manifest));
  await zip.add('a', new Uint8ArrayReader(Uint8Array.of(1, 2, 3, 4, 5, 6)));
  return zip.close();
}
