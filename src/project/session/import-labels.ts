import { InputError } from '../../common/errors.ts';
import { hasPrediction, type LabelFile } from '../../data/label-file.ts';
import { assignRowsToItems } from '../../data/spans/span-rows.ts';
import { parseLabelFile, unpackLabelFiles } from '../../io/label-files/labels.ts';
import type { LabelFileChoices } from '../../io/label-files/options.ts';
import type { SourceFile } from '../../io/source.ts';
import type { Project } from '../project.ts';
import { getLabelReadOptions } from './job-options.ts';

/**
 * Imports label files as one step, and returns the report. There is nobody to ask or to warn, so an ambiguous or
 * unknown id is an `InputError`, and nothing is imported.
 */
export async function importLabelSources(
  project: Project,
  sources: readonly SourceFile[],
  choices: LabelFileChoices,
): Promise<string[]> {
  const options = { ...getLabelReadOptions(project.state.project, project.signals), ...choices };
  const files: LabelFile[] = [];
  for (const source of await unpackLabelFiles(sources)) files.push(await parseLabelFile(source, options));
  const spanNotes = files.flatMap(({ name, rows }) => {
    const spanRows = rows.filter((row) => !hasPrediction(row) && !options.ids?.has(row.id));
    const { note } = assignRowsToItems(project.signals, spanRows);
    return note ? `${name}: ${note}` : [];
  });
  const plan = project.importLabelFiles(files);
  if ('question' in plan)
    throw new InputError(
      `${plan.question.message} Write each id as the project exports it, or import the file in the workbench.`,
    );
  return [...plan.report, ...spanNotes];
}
