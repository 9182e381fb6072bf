import type { Progress } from '../common/parallel.ts';
import { type ReadResult, readSeries } from '../io/import/read.ts';
import type { ReadOptions } from '../io/read-options.ts';
import type { SourceFile } from '../io/source.ts';
import { createRecordingIdCheck, type InputFile } from './input-files.ts';
import { printDiagnostic, withProgress } from './terminal.ts';

type ReadFunction = (files: SourceFile[], options: ReadOptions, progress: Progress) => Promise<ReadResult>;

/** Reads series, and tells the user of everything that was assumed or left out. */
export async function readAndReport(
  files: InputFile[],
  options: ReadOptions,
  read: ReadFunction = readSeries,
): Promise<ReadResult> {
  const result = await withProgress('Reading', (progress) => read(files, options, progress));
  createRecordingIdCheck(files)(result.series);
  for (const text of result.notes) printDiagnostic(`note: ${text}`);
  for (const { file, reason } of result.skipped) printDiagnostic(`skipped ${file}: ${reason}`);
  return result;
}
