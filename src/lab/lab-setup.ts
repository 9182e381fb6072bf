import * as z from 'zod/mini';
import { InputError } from '../common/errors.ts';
import { readByteRange, type SourceFile, toByteSource } from '../io/source.ts';
import { SPLITS } from './held-out.ts';
import { type Setup, START_STRATEGIES } from './setup.ts';

const FORMAT = 'exemplar-lab';
const VERSION = 1;
const MAX_FILE_BYTES = 10_000_000;

const id = z.optional(z.string());
const envelopeSchema = z.object({ format: z.literal(FORMAT), version: z.int() });
const contentsSchema = z.object({
  datasets: z.array(z.object({ name: z.string(), checksum: z.string(), poolSize: z.int() })),
  pipelines: z.array(
    z.strictObject({
      selector: id,
      model: id,
      representation: id,
      distance: id,
      modelChannels: z.optional(z.array(z.string())),
      settings: z.optional(z.record(z.string(), z.union([z.string(), z.number()]))),
    }),
  ),
  budgets: z.array(z.string()),
  seeds: z.array(z.int()),
  holdOut: z.number(),
  split: z.optional(z.enum(SPLITS)),
  rounds: z.optional(z.object({ size: z.string(), start: z.enum(START_STRATEGIES) })),
});

export function writeSetup(setup: Setup): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...setup }, null, 2)}\n`;
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

export function readSetup(file: SourceFile): Setup {
  const { name } = file;
  const json = parseJson(readByteRange(toByteSource(file), 0, MAX_FILE_BYTES));
  const version = envelopeSchema.safeParse(json).data?.version;
  if (version === undefined) throw new InputError(`${name} is not a set-up file of the Lab, or it is damaged.`);
  if (version > VERSION) throw new InputError(`${name} was saved by a newer version of Exemplar. Update to open it.`);
  const { data, error } = contentsSchema.safeParse(json);
  if (data) return data;
  throw new InputError(`${name} is damaged: ${error.issues[0].path.join('.')} is missing or wrong.`);
}
