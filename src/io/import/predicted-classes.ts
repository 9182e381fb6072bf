import { formatCountWithNoun } from '../../common/text-format.ts';
import { NO_CLASS } from '../../methods/segmentation/segment.ts';
import type { FileContents } from '../format.ts';
import type { ByteSource } from '../source.ts';
import { readTextChunks } from '../text/decode.ts';
import { getExportedRecordingId } from './sidecars.ts';

/** The table of cut recordings has a class and a source for each sample. Its classes are read as annotations. */
function hasPredictedAnnotations(file: ByteSource, { series }: FileContents): boolean {
  if (!series.facts?.marks || getExportedRecordingId(file) === undefined) return false;
  return readTextChunks(file).some(({ text }) => /[,;\t]"?model"?[,;\t]/.test(text));
}

/**
 * Removes the classes that one of our exports marks as predictions, so that no model is scored against them.
 * With `keepsPredictions`, it only adds a note.
 */
export function removePredictedClasses(
  file: ByteSource,
  contents: FileContents,
  keepsPredictions: boolean,
): FileContents {
  const { series } = contents;
  const sources = series.extras?.find(({ name }) => name === 'source')?.cells ?? [];
  const predictionCount = sources.filter((source, item) => source === 'model' && contents.classes?.[item]).length;
  const hasPredictedMarks = hasPredictedAnnotations(file, contents);
  if (predictionCount === 0 && !hasPredictedMarks) return contents;
  const subject = hasPredictedMarks
    ? 'Its annotations include a model’s guesses'
    : formatCountWithNoun(predictionCount, 'class is a model’s guess', 'classes are a model’s guesses');
  const note = `${subject}, as the column "source" shows.`;
  if (keepsPredictions) return { ...contents, notes: [...contents.notes, note] };
  const classes = contents.classes?.map((name, item) => (hasPredictedMarks || sources[item] === 'model' ? null : name));
  const marks = series.facts?.marks?.map((list) => list?.map((mark) => ({ ...mark, className: NO_CLASS })));
  return {
    ...contents,
    series: hasPredictedMarks ? { ...series, facts: { ...series.facts, marks } } : series,
    classes: classes?.some(Boolean) ? classes : undefined,
    notes: [...contents.notes, `${note} They give no class here.`],
  };
}
