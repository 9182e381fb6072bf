import * as z from 'zod/mini';
import { getErrorMessage } from '../../common/errors.ts';
import { type BundleFormat, createDamagedFileError, readBundle, writeBundle } from '../../io/container/bundle.ts';
import { type SourceFile, toByteSource } from '../../io/source.ts';
import { resolvePipeline } from '../../methods/pipeline/pipeline.ts';
import type { TrainedModel } from './trained-model.ts';

// Version 2 only adds optional fields, such as the model's channels, which a reader of version 1 would ignore.
const MODEL_FORMAT: BundleFormat = { kind: 'model', migrations: [(contents) => contents] };

const points = z
  .looseObject({ count: z.int(), width: z.int(), channels: z.int(), values: z.instanceof(Float64Array) })
  .check(z.refine(({ count, width, values }) => count > 0 && values.length === count * width));

const trainingPredictions = z
  .looseObject({
    hashes: z.instanceof(Float64Array),
    probeHashes: z.instanceof(Int32Array),
    classOf: z.instanceof(Int32Array),
    confidence: z.instanceof(Float64Array),
    source: z.instanceof(Uint8Array),
  })
  .check(
    z.refine(({ hashes, classOf, confidence, source }) =>
      [classOf, confidence, source].every(({ length }) => length === hashes.length),
    ),
  );

/** Method states are opaque here: only the file's checksums validate them. */
const modelSchema = z.looseObject({
  pipeline: z.looseObject({}),
  seed: z.int(),
  classes: z.array(z.string()).check(z.minLength(1)),
  labels: z.int(),
  series: z.int(),
  expects: z.looseObject({ channels: z.int(), samples: z.looseObject({ min: z.number(), max: z.number() }) }),
  reading: z.looseObject({ options: z.looseObject({}), several: z.boolean() }),
  modelState: z.looseObject({}),
  points,
  texture: z.looseObject({ length: z.int(), ranges: z.array(z.array(z.number())) }),
  novelty: z.looseObject({ seen: points, limit: z.number() }),
  trainingPredictions: z.optional(trainingPredictions),
});

export function writeModel(model: TrainedModel): Promise<Blob> {
  return writeBundle(MODEL_FORMAT, { contents: model });
}

export async function readModel(input: SourceFile | Blob): Promise<TrainedModel> {
  const file = input instanceof Blob ? { name: '', bytes: new Uint8Array(await input.arrayBuffer()) } : input;
  const model = (await readBundle(MODEL_FORMAT, toByteSource(file))).contents as TrainedModel;
  const [issue] = modelSchema.safeParse(model).error?.issues ?? [];
  if (issue) throw createDamagedFileError('model', `its "${issue.path.join('.') || 'contents'}" is missing or wrong`);
  try {
    resolvePipeline(model.pipeline);
  } catch (error) {
    throw createDamagedFileError('model', getErrorMessage(error).replace(/\.$/, ''));
  }
  return model;
}
