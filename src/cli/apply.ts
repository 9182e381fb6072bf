import { statSync } from 'node:fs';
import { InputError } from '../common/errors.ts';
import { formatCount, formatCountWithNoun } from '../common/text-format.ts';
import { answerColumns, answerRows, Classifier } from '../engine/classifier.ts';
import { loadFiles } from '../platform/node/files.ts';
import { threads } from '../platform/node/threads.ts';
import { createRecordingIdCheck, loadInputFiles } from './input-files.ts';
import { createNonDataTest } from './non-data-files.ts';
import { createFileCommand, type FileFlags } from './options.ts';
import { printDiagnostic, TablePrinter, withProgress } from './terminal.ts';

/** A note that many files share is given for this many of them. */
const MAX_NOTE_REPEAT_COUNT = 3;
const MAX_TRACKED_NOTE_COUNT = 1000;

async function loadModel(path: string) {
  const [{ readModel }, files] = await Promise.all([import('../engine/inference/model-file.ts'), loadFiles([path])]);
  if (statSync(path).isDirectory()) throw new InputError(`${path} is a folder. The model file comes first.`);
  return readModel(files[0]).catch((error) => {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  });
}

export const applyCommand = createFileCommand('apply')
  .description(
    'classify new files with a saved model. They are read and cut as its own were, unless flags say otherwise',
  )
  .argument('<model>', 'from predict --save-model, or from the workbench')
  .argument('<file...>', 'files or folders')
  .action(async (modelPath: string, paths: string[], { json, fullPaths, ...options }: FileFlags) => {
    const classifier = new Classifier(await loadModel(modelPath), threads());
    const files = await loadInputFiles(paths, { fullPaths });
    const checkRecordingIds = createRecordingIdCheck(files);
    const isNonData = createNonDataTest(files);
    const printer = new TablePrinter(json);
    const noteCounts = new Map<string, number>();
    const counts = { series: 0, unusual: 0, refused: 0, unreadable: 0 };
    await withProgress('Classifying', async (progress) => {
      for await (const applied of classifier.apply(files, options, progress)) {
        if ('answers' in applied) {
          checkRecordingIds(applied.series);
          await printer.add(answerColumns(applied.series), answerRows(applied.series, applied.answers));
          counts.series += applied.series.ids.length;
          counts.unusual += applied.answers.unusual.filter(Boolean).length;
        } else if ('reason' in applied) {
          const isFailure = !(await isNonData(applied.file));
          printDiagnostic(`${isFailure && applied.refused ? 'refused' : 'skipped'} ${applied.file}: ${applied.reason}`);
          if (isFailure) counts[applied.refused ? 'refused' : 'unreadable']++;
        } else {
          const count = (noteCounts.get(applied.note) ?? 0) + 1;
          if (noteCounts.size < MAX_TRACKED_NOTE_COUNT) noteCounts.set(applied.note, count);
          if (count <= MAX_NOTE_REPEAT_COUNT)
            printDiagnostic(
              `note: ${applied.file}${count === MAX_NOTE_REPEAT_COUNT ? ' and maybe more' : ''}: ${applied.note}`,
            );
        }
      }
    });
    if (counts.series === 0) throw new InputError('No file could be classified.');
    printer.end();
    if (counts.unusual)
      printDiagnostic(
        `note: ${formatCount(counts.unusual)} of the ${formatCountWithNoun(counts.series, 'series', 'series')} are unlike any that the model has seen, and are marked as unusual.`,
      );
    const failures = [
      counts.unreadable && `${formatCountWithNoun(counts.unreadable, 'file')} could not be read.`,
      counts.refused && `${formatCountWithNoun(counts.refused, 'file does', 'files do')} not fit the model.`,
    ].filter(Boolean);
    if (failures.length) throw new InputError(`${failures.join(' ')} The others' answers are complete.`);
  });
