import type { Label } from '../../data/label.ts';
import { describeLabeledData, type LabelReadOptions } from '../../io/label-files/options.ts';
import type { ReadOptions } from '../../io/read-options.ts';
import { buildIdIndex, listAcceptedIds } from '../labels/label-ids.ts';
import { getEngineLabels } from '../labels/label-state.ts';
import { getTrainOptions } from '../predictions.ts';
import type { ProjectInfo, Signals } from '../project-contents.ts';
import type { ProjectState } from '../project-state.ts';

/** The options with which a label file is parsed for `Project.importLabelFiles`. */
export function getLabelReadOptions({ files, readOptions }: ProjectInfo, signals: Signals): LabelReadOptions {
  return {
    ...describeLabeledData(signals),
    ids: listAcceptedIds(buildIdIndex(signals.series.ids, files)),
    fallbackEncoding: (readOptions as ReadOptions | undefined)?.encoding,
    optionalColumns: ['note'],
  };
}

/** The items' labels, with the names of their classes. */
export function listNamedLabels({ labels, itemIds }: ProjectState): Label[] {
  const classNameById = new Map(labels.classes.map(({ id, name }) => [id, name]));
  return getEngineLabels(labels, itemIds).map((label) => ({
    ...label,
    label: classNameById.get(label.label) as string,
  }));
}

/** The options of `Engine.train`. A saved model outlives its project, so it has class names in place of ids. */
export function getModelOptions(state: ProjectState) {
  const { readOptions = {}, files } = state.project;
  return {
    ...getTrainOptions(state),
    labels: listNamedLabels(state),
    reading: { options: readOptions, several: files.length > 1 },
  };
}
