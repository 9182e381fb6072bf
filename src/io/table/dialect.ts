import { type Decimal, SEPARATORS, type Separator } from '../read-options.ts';
import { parseNumber } from '../text/numbers.ts';
import { RowScanner, SEPARATOR_CHARACTERS } from '../text/row-scanner.ts';
import { isDateOrClock } from '../text/times.ts';
import { countKind, getLikelyDataRows, readHeadRows, type SampleRow } from './sample.ts';

const CELLS_TO_COMPARE = 16;
/** Less than the narrowest row that `LIMITS` refuses, so that trying a wrong separator cannot fail. */
export const DETECTION_BYTES = 500_000;

/** Excel's `sep=;` first line. */
function parseDeclaredSeparator(text: string): Separator | undefined {
  const character = /^"?sep=(.)/i.exec(text)?.[1];
  return SEPARATORS.find((separator) => SEPARATOR_CHARACTERS[separator] === character);
}

/** Returns the separator that splits the start of a file into the most numbers. */
export function detectSeparator(text: string, skipLines = 0): Separator {
  const declared = parseDeclaredSeparator(text);
  if (declared) return declared;

  const trials = SEPARATORS.map((separator) => {
    const scanner = new RowScanner([{ text, share: 1 }], separator, skipLines);
    const rows = readHeadRows(scanner, CELLS_TO_COMPARE).filter((row) => row.cells.length > 1);
    const kinds = getLikelyDataRows(rows).flatMap((row) => row.kinds);
    const hasTimes = rows.at(-1)?.cells.some(isDateOrClock);
    return {
      separator,
      hasTimes,
      rows: rows.length,
      numbers: countKind(kinds, 'number'),
      words: countKind(kinds, 'word'),
    };
  });
  const [comma, semicolon, tab, space, pipe] = trials;
  const maxNumberCount = Math.max(...trials.map((trial) => trial.numbers));
  const byRows = [tab, semicolon, pipe].find((trial) => trial.rows > comma.rows) ?? comma;
  // Spaces find numbers in names such as `trap 2` too.
  const areNumbersInNames =
    maxNumberCount === space.numbers &&
    space.words > space.numbers &&
    byRows.rows >= space.rows &&
    byRows.numbers === 0;
  if (maxNumberCount === 0 || areNumbersInNames) return byRows.separator;

  // Commas and spaces also occur inside numbers, dates and names, so any other separator that does nearly as well wins.
  const distinct =
    [tab, semicolon, pipe].find((trial) => trial.numbers > maxNumberCount / 2) ??
    [tab, semicolon, pipe, comma].find((trial) => trial.hasTimes && trial.numbers > 0);
  if (distinct) return distinct.separator;
  if (comma.numbers !== space.numbers) return comma.numbers > space.numbers ? 'comma' : 'space';
  return comma.words <= space.words ? 'comma' : 'space';
}

/** Undefined if every cell is ambiguous: `12` and `1,234` are numbers with either mark. */
export function detectDecimal(rows: SampleRow[], isValue: (column: number) => boolean): Decimal | undefined {
  const votes = { point: 0, comma: 0 };
  for (const { cells, kinds } of rows) {
    cells.forEach((cell, column) => {
      if (kinds[column] !== 'number' || !isValue(column)) return;
      if (parseNumber(cell, 'comma') === undefined) votes.point++;
      else if (parseNumber(cell, 'point') === undefined) votes.comma++;
    });
  }
  if (votes.point + votes.comma === 0) return undefined;
  return votes.comma > votes.point ? 'comma' : 'point';
}
