import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseNumber, scanNumber } from './numbers.ts';

const scanText = (text: string) => scanNumber(`9${text}9`, 1, text.length + 1, '.'.charCodeAt(0));

it('scans exactly the number that Number reads', async () => {
  const spellings = fc.oneof(
    fc.stringMatching(/^[+-]?\d{0,12}\.?\d{1,12}([eE][+-]?[0-3]?\d)?$/),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map(String),
    fc.constantFrom('9007199254740991', '9007199254740993', '900719925474099.3', '-0', '1e22', '1e23'),
  );
  await fc.assert(
    fc.property(spellings, (text) => Object.is(scanText(text), Number(text))),
    { seed: 1, numRuns: 10_000 },
  );
});

it.each(['e5', '1e', '1e+', '1.2.3', '1-2', '0x1f', '1_000', '12,34.5', '10²'])('takes %s as a word', (text) => {
  expect(scanText(text)).toBeNaN();
  expect(parseNumber(text, 'point')).toBeUndefined();
});
