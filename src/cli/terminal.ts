import type { Progress } from '../common/parallel.ts';
import { formatPercent } from '../common/text-format.ts';
import { formatCsvChunk } from '../io/exports/csv-writer.ts';
import { writeOutput, writeOutputAndDrain } from './standard-output.ts';

const PROGRESS_DELAY_MS = 200;
const CLEAR_LINE = '\r\x1b[K';

export function printDiagnostic(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  writeOutput(`${JSON.stringify(value)}\n`);
}

export function printTable<Column extends string>(
  columns: readonly Column[],
  rows: readonly Record<Column, string | number>[],
  json: boolean | undefined,
): void {
  if (json) printJson(rows);
  else writeOutput(formatCsvChunk([...columns], rows, true));
}

/** Prints a table as its rows come, and waits for a slow reader. The first rows decide the columns. */
export class TablePrinter {
  private readonly json: boolean | undefined;
  private columns: string[] | undefined;

  constructor(json: boolean | undefined) {
    this.json = json;
  }

  async add(columns: string[], rows: readonly Record<string, string | number>[]): Promise<void> {
    const isFirstChunk = !this.columns;
    this.columns ??= columns;
    const text = this.json
      ? (isFirstChunk ? '[' : ',') + JSON.stringify(rows).slice(1, -1)
      : formatCsvChunk(this.columns, rows, isFirstChunk);
    await writeOutputAndDrain(text);
  }

  end(): void {
    if (this.json) writeOutput(']\n');
  }
}

/** Shows a percentage on a terminal once work has taken a while. Logs and pipes get none of it. */
export async function withProgress<Result>(
  title: string,
  work: (progress: Progress) => Result | Promise<Result>,
): Promise<Result> {
  let nextUpdateMs = performance.now() + PROGRESS_DELAY_MS;
  let isShown = false;
  try {
    return await work((fraction) => {
      if (!process.stderr.isTTY || performance.now() < nextUpdateMs) return;
      nextUpdateMs = performance.now() + PROGRESS_DELAY_MS / 2;
      isShown = true;
      process.stderr.write(`${CLEAR_LINE}${title} ${formatPercent(fraction)}`);
    });
  } finally {
    if (isShown) process.stderr.write(CLEAR_LINE);
  }
}
