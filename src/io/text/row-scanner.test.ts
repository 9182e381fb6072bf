import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, it } from 'vitest';
import { RowScanner } from './row-scanner.ts';

it('reads back the rows that papaparse writes', async () => {
  const cell = fc.string({ unit: fc.constantFrom('a', ',', '"', '\n', '\r', ' ', ';'), minLength: 1 });
  const rows = fc.array(fc.array(cell, { minLength: 1 }));
  const property = fc.property(rows, fc.constantFrom('\n', '\r\n', '\r'), (written, newline) => {
    const scanner = new RowScanner([{ text: Papa.unparse(written, { newline }), share: 1 }], 'comma');
    const read: string[][] = [];
    while (scanner.next()) read.push(scanner.cells());
    expect(read).toEqual(written);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
