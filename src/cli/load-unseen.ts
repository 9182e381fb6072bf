import { InputError } from '../common/errors.ts';
import type { Dataset } from '../data/series/series-set.ts';
import { joinFittedFiles } from '../engine/inference/fit-files.ts';
import { fitFilesToModel } from '../engine/inference/read-for-model.ts';
import type { TrainedModel } from '../engine/inference/trained-model.ts';
import { toByteSource } from '../io/source.ts';
import { readAndReport } from './input.ts';
import { loadInputFiles } from './input-files.ts';
import type { FileFlags } from './options.ts';

/**
 * Reads new files as one pool. The model has the other read options, and the files' own metadata overrides them.
 * See `fitToModel` for `isSameCommand`.
 */
export async function loadUnseen(
  paths: string[],
  model: TrainedModel,
  flags: FileFlags,
  isSameCommand: boolean,
): Promise<Dataset> {
  return readAndReport(await loadInputFiles(paths, flags), { where: flags.where }, async (files, options, progress) => {
    const results = await Array.fromAsync(
      fitFilesToModel(model, files.map(toByteSource), options, progress, isSameCommand),
    );
    for (const result of results)
      if ('reason' in result && result.refused) throw new InputError(`${result.file}: ${result.reason}`);
    return joinFittedFiles(results);
  });
}
