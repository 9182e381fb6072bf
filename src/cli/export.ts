import { stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../common/errors.ts';
import type { Progress } from '../common/parallel.ts';
import { formatCount, formatCountWithNoun } from '../common/text-format.ts';
import { outcomeOf } from '../engine/results.ts';
import { type Export, exportOf } from '../io/exports/export.ts';
import { exportFormats } from '../io/exports/index.ts';
import { INCLUSIONS, type PredictionFilter } from '../io/exports/prediction-filter.ts';
import { removeExtension } from '../io/source.ts';
import { getSegmentationMode } from '../methods/segmentation/options.ts';
import type { ProjectSession } from '../project/session/project-session.ts';
import { addLabelOptions, assignAndReport, type LabeledFiles, loadLabeledInput } from './label-input.ts';
import { createFileCommand, type FileFlags } from './options.ts';
import { writeFileAtomically } from './output-file.ts';
import { FILE_ARGUMENT_HELP, TRACK_OPTION } from './project-input.ts';
import { cutAtRowSpans } from './span-items.ts';
import { writeOutputAndDrain } from './standard-output.ts';
import { printDiagnostic, printJson, withProgress } from './terminal.ts';

interface ExportFlags extends FileFlags, PredictionFilter {
  format: string;
  output?: string;
}

const TEXT_FILE = /\.(csv|ts|txt)$/;
const ARCHIVE = /\.(zip|npz)$/;

function parseFraction(text: string): number {
  if (text.trim() && Number(text) >= 0 && Number(text) <= 1) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 1.');
}

/** If `output` is a directory, the export's own file name is used. */
async function resolveOutputPath({ fileName }: Export, output: string): Promise<string> {
  if ((await stat(output).catch(() => undefined))?.isDirectory()) return join(output, fileName);
  if ([fileName, output].some((name) => ARCHIVE.test(name)) && extname(output) !== extname(fileName))
    throw new InputError(
      `This export is a ${extname(fileName)} file. Give --output that ending, or a folder that exists.`,
    );
  return output;
}

/** Without a segmentation, the spans that the label files name are the items. */
function prepareFileExport(loaded: LabeledFiles, flags: ExportFlags, name: string) {
  const classRows = loaded.rows.filter(({ label }) => label !== '');
  const ids = new Set(loaded.dataset.series.ids);
  const keepsSpans = !getSegmentationMode(flags) && classRows.some(({ id }) => !ids.has(id));
  const { dataset, rows } = keepsSpans ? cutAtRowSpans(loaded.dataset, classRows) : { ...loaded, rows: classRows };
  const { labels, predictions } = assignAndReport(dataset, rows);
  const outcome = outcomeOf(dataset.series, [...labels, ...predictions]);
  return (progress: Progress) => exportOf(dataset, outcome, { ...flags, name }, progress);
}

/** A project file holds no predictions, so they are computed unless the export leaves them out. */
async function prepareProjectExport(session: ProjectSession, flags: ExportFlags) {
  if (flags.include === 'all') await withProgress('Training', (progress) => session.predictClasses(progress));
  return (progress: Progress) => session.createExport(flags, progress);
}

export const exportCommand = addLabelOptions(
  createFileCommand('export'),
  'a label file, or the output of predict or apply',
)
  .description('write the labels and guesses in another tool’s format')
  .argument('<file...>', FILE_ARGUMENT_HELP)
  .option(...TRACK_OPTION)
  .addOption(
    new Option('--format <id>', 'one of those below')
      .choices(exportFormats.map(({ id }) => id))
      .default(exportFormats[0].id),
  )
  .addOption(
    new Option('--include <which>', 'guesses too, every label, or only a person’s')
      .choices(INCLUSIONS)
      .default(INCLUSIONS[0]),
  )
  .option('--min-confidence <share>', 'leave out the guesses under it, such as 0.9', parseFraction)
  .option('--output <path>', 'a new file, or a folder to put it in (default: print it, if it is text)')
  .addHelpText(
    'after',
    `\nValues of --format:\n${exportFormats.map(({ id, about }) => `  ${id.padEnd(16)}${about}`).join('\n')}`,
  )
  .action(async (paths: string[], flags: ExportFlags, command: Command) => {
    if (flags.json && !flags.output)
      throw new InputError('--json describes the file that is written, so it needs --output.');
    const input = await loadLabeledInput(paths, command, { needsLabels: true, optionalColumns: ['confidence'] });
    const createExport =
      'session' in input
        ? await prepareProjectExport(input.session, flags)
        : prepareFileExport(input, flags, removeExtension(basename(resolve(paths[0]))));
    const { made: exported, path } = await withProgress('Writing', async (progress) => {
      const exported = createExport(progress);
      const path = flags.output && (await resolveOutputPath(exported, flags.output));
      // An existing file could be the user's data.
      if (path) await writeFileAtomically(path, exported.stream(), { replace: false });
      else if (TEXT_FILE.test(exported.fileName))
        for await (const chunk of exported.stream()) await writeOutputAndDrain(chunk);
      else
        throw new InputError(
          `This export is a ${extname(exported.fileName)} file. Say where to put it, as with --output .`,
        );
      return { made: exported, path };
    });
    const { count, notes } = exported;
    const unclassifiedCount = exported.outcome.classOf.length - count;
    for (const text of notes) printDiagnostic(`note: ${text}`);
    if (unclassifiedCount)
      printDiagnostic(
        `note: ${formatCountWithNoun(unclassifiedCount, 'series has', 'series have')} no class in this export.`,
      );
    if (flags.json) printJson({ file: path, paths: exported.paths, count, notes });
    else if (path) printDiagnostic(`Wrote the classes of ${formatCount(count)} series to ${path}.`);
  });
