import { stat } from 'node:fs/promises';
import { InputError } from '../common/errors.ts';
import { describeStoredData } from '../engine/inference/stored-data.ts';
import type { TrainedModel } from '../engine/inference/trained-model.ts';
import { parseBundleSignature, SIGNATURE_BYTES } from '../io/container/bundle-signature.ts';
import { readByteRange } from '../io/source.ts';
import { loadFiles } from '../platform/node/files.ts';
import { writeFileAtomically } from './output-file.ts';
import { printDiagnostic } from './terminal.ts';

/** Only an earlier model is written over. */
export async function checkReplaceable(path: string): Promise<void> {
  const info = await stat(path).catch(() => undefined);
  if (!info?.isFile() || info.size === 0) return;
  const [file] = await loadFiles([path]);
  if (parseBundleSignature(readByteRange(file, 0, SIGNATURE_BYTES)) !== 'model')
    throw new InputError(`${path} exists and is not a model, so it is not replaced. Give --save-model another name.`);
}

export async function saveModel(model: TrainedModel, path: string): Promise<void> {
  const { writeModel } = await import('../engine/inference/model-file.ts');
  await writeFileAtomically(path, (await writeModel(model)).stream(), { replace: true });
  printDiagnostic(`note: ${describeStoredData(model).description}`);
}
