import { gzipSync } from 'node:zlib';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { expect, it } from 'vitest';
import { createTextFile, readPlain } from '../../../test/support/reading.ts';
import { encodeWav } from '../../../test/support/signals.ts';

async function createZip(name, files) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, level: 0, zip64: false });
  for (const file of files) await writer.add(file.name, new Uint8ArrayReader(new Uint8Array(file.bytes)));
  return { name, bytes: Buffer.from(await writer.close()) };
}

const CLIPS = [
  { name: 'a/20240131_201403.wav', bytes: encodeWav([[0, 0.5]], 8000) },
  {
    name: 'b/é.wav',
    bytes: encodeWav(
      [
        [0.5, 0, 0],
        [0, 0, 0],
      ],
      44_100,
    ),
  },
];

it('reads a zip as a directory, and skips unrelated files', async () => {
  const others = [
    createTextFile('x', '__MACOSX/._a'),
    createTextFile('RIFF', 'broken.wav'),
    createTextFile('time,t\n0,1\n1,2', 'weather.csv'),
  ];
  const zip = await createZip(
    'trap.zip',
    [...CLIPS, ...others].map((file) => ({ ...file, name: `trap/${file.name}` })),
  );
  const result = await readPlain([zip], { labelColumn: 'folder' });
  expect(result).toMatchObject({
    ids: CLIPS.map(({ name }) => name),
    classes: ['a', 'b'],
    rate: [8000, 44_100],
    values: [
      [0, 0.5],
      [0.25, 0, 0],
    ],
  });
  expect(result.time[0]).toBe(Date.UTC(2024, 0, 31, 20, 14, 3) / 1000);
  expect(result.skipped.map(({ file }) => file)).toEqual(['broken.wav', 'weather.csv']);
  expect(result.notes).toContain('mixed down');
});

it('takes classes and extra columns from a table that lists the files', async () => {
  const list = createTextFile(
    'File;Species;Temp\nC:\\x\\b\\É.WAV;culex;21,5\n20240131_201403;aedes;19\ngone.wav;aedes;3',
    'log.csv',
  );
  expect(await readPlain([...CLIPS, list])).toMatchObject({
    classes: ['aedes', 'culex'],
    extras: { Temp: ['19', '21,5'] },
    notes: expect.stringContaining('"gone.wav"'),
  });
  expect((await readPlain([...CLIPS, list], { where: { temp: '19' } })).ids).toEqual([CLIPS[0].name]);
});

it('reads gzip as the file inside, and detects duplicates', async () => {
  const text = `time,v\n${Array.from({ length: 20 }, (_, row) => `${row},${row}`).join('\n')}`;
  expect(await readPlain([{ name: 'a.csv.gz', bytes: gzipSync(text) }, createTextFile(text, 'b.csv')])).toMatchObject({
    ids: ['a.csv', 'b.csv'],
    notes: expect.stringContaining('"b.csv" is "a.csv"'),
  });
});

it('refuses a damaged archive, and one that declares an excessive size', async () => {
  const zip = await createZip('a.zip', [createTextFile('1.5,2\n3,4')]);
  const altered = { ...zip, bytes: Buffer.from(zip.bytes.toString('latin1').replace('1.5', '7.5'), 'latin1') };
  await expect(readPlain([altered])).rejects.toThrow('damaged');
  zip.bytes.writeUInt32LE(2e9, zip.bytes.indexOf('PK\x01\x02') + 24);
  await expect(readPlain([zip])).rejects.toThrow('once unpacked');
  await expect(readPlain([{ name: 'a.gz', bytes: gzipSync('1,2\n'.repeat(99)).subarray(0, -9) }])).rejects.toThrow(
    'damaged',
  );
});
