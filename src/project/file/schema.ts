// The stored format of a project file, apart from the runtime types. `docs/saving.md` describes it.

import * as z from 'zod/mini';
import { SOURCES } from '../../data/label.ts';
import { createDamagedFileError } from '../../io/container/bundle.ts';
import type { StoredColumn } from './columns.ts';

/** The series without their samples. Each column has a value for each series. */
export interface StoredDescription {
  readonly channels: number;
  /** `null` stands for `recording:start-end`. */
  readonly ids: StoredColumn;
  readonly lengths: StoredColumn;
  readonly facts?: Readonly<Record<string, StoredColumn>>;
  readonly extras?: readonly { readonly name: string; readonly cells: StoredColumn }[];
}

/** Where the series' samples are in the file's `samples` entry. A source is a whole recording. */
export interface StoredViews {
  /** For each series: the index of its source, and its first sample there. */
  readonly sources: StoredColumn;
  readonly starts: StoredColumn;
  /** For each source. */
  readonly sourceLengths: StoredColumn;
  /** For each channel of each source: how many layouts it is the mean of. */
  readonly layoutCounts: StoredColumn;
  /** For each field of a layout, its value in all of them. */
  readonly layouts: Readonly<Record<string, StoredColumn>>;
}

/** What the `items` of a labels-only backup hold. */
export interface StoredItemManifest {
  readonly series: StoredDescription;
  readonly recordings?: StoredDescription;
  readonly answerKey?: StoredColumn;
  readonly isDense: boolean;
  readonly checksums?: readonly string[];
}

export const isLabelsOnly = (contents: unknown): contents is { items: Uint8Array } =>
  Object(contents).items instanceof Uint8Array && Object(contents).series === undefined;

const texts = z.array(z.string());
const count = z.int().check(z.minimum(0));
const numericRange = z.object({ min: z.number(), max: z.number() });
/** Any other string could make CSS fetch a URL. */
const color = z.string().check(z.regex(/^#[\da-f]{6}$/i));
const pipeline = z.object({});

const run = z.tuple([count, z.unknown(), z.optional(z.number())]);
/** The cells are validated once decoded, where each is looked at only once. */
const column = z.union([z.instanceof(Array), z.object({ runs: z.array(run) })]);

/** A set with its values: every set of version 1, and tables since. */
export const denseSeries = z.object({
  ids: texts,
  channels: z.int().check(z.minimum(1)),
  offsets: z.instanceof(Uint32Array),
  values: z.instanceof(Float64Array),
  features: z.optional(z.object({ names: texts })),
  named: z.optional(z.array(z.object({ name: z.string() }))),
  facts: z.optional(z.record(z.string(), z.optional(z.array(z.unknown())))),
  extras: z.optional(z.array(z.object({ name: z.string(), cells: texts }))),
});

const description = z.extend(z.pick(denseSeries, { channels: true, features: true, named: true }), {
  ids: column,
  lengths: column,
  facts: z.optional(z.record(z.string(), z.optional(column))),
  extras: z.optional(z.array(z.object({ name: z.string(), cells: column }))),
});

export const viewSeries = z.extend(description, {
  views: z.object({
    sources: column,
    starts: column,
    sourceLengths: column,
    layoutCounts: column,
    layouts: z.record(z.string(), column),
  }),
});

export const itemManifest = z.object({
  series: description,
  recordings: z.optional(description),
  answerKey: z.optional(column),
  isDense: z.boolean(),
  checksums: z.optional(texts),
});

const projectRecords = z.object({
  project: z.object({
    // It becomes part of the page's URL.
    id: z.string().check(z.regex(/^[\w-]{1,100}$/)),
    name: z.string(),
    createdAt: z.number(),
    changedAt: z.number(),
    reader: z.string(),
    files: texts,
    notes: texts,
    summary: z.object({
      items: count,
      channels: count,
      length: numericRange,
      missing: count,
      rate: z.optional(numericRange),
    }),
    sentFrom: z.optional(z.string()),
    assignedTo: z.optional(z.string()),
    labeledCount: count,
    place: z.object({}),
  }),
  answerKey: z.optional(column),
  log: z.array(z.object({ kind: z.string(), at: z.number(), by: z.string() })),
  batches: z.array(z.unknown()),
});

const spanColumns = z.optional(
  z
    .object({
      recording: texts,
      start: z.array(count),
      end: z.array(count),
      anchor: z.optional(z.array(z.nullable(z.int()))),
      copy: z.optional(z.array(count)),
    })
    .check(z.refine((columns) => Object.values(columns).every((column) => column.length === columns.recording.length))),
);

/** Creates the schemas of the parts that hold item indices. Unlisted kinds are not validated. */
function createItemSchemas(getItemCount: () => number) {
  const item = count.check(z.refine((index) => index < getItemCount()));
  const [items, classId] = [z.array(item), z.string()];
  const steps = z.object({ changes: z.array(z.object({ type: z.string() })) });
  const auditSnapshot = z.object({ classes: z.array(z.object({ color })), checks: z.array(z.object({ item })) });
  return {
    batch: z.object({ number: count, items, standsFor: z.array(z.number()), pipeline, round: z.optional(count) }),
    entries: new Map<string, z.ZodMiniType>(
      Object.entries({
        start: steps,
        step: steps,
        track: z.object({ name: z.string() }),
        segment: z.object({ from: z.string(), to: z.string() }),
        audit: z.object({ event: z.object({ frozen: z.optional(auditSnapshot) }) }),
      }),
    ),
    changes: new Map<string, z.ZodMiniType>(
      Object.entries({
        'create-class': z.object({
          class: z.object({ id: classId, name: z.string(), color, slot: count, hint: z.optional(z.string()) }),
        }),
        'edit-class': z.object({ classId, name: z.string(), color }),
        'merge-class': z.object({ classId, into: classId }),
        'delete-class': z.object({ classId }),
        label: z.object({ items, classId, source: z.enum(SOURCES), round: z.int() }),
        reading: z.object({
          name: z.string(),
          trail: z.array(z.number()),
          items,
          classIds: texts,
          grouped: items,
          matches: z.array(texts),
          round: z.int(),
          notes: z.optional(z.array(z.tuple([item, z.string()]))),
        }),
        'import-conflict': z.object({ fileName: z.string(), items, classIds: texts }),
        unsure: z.object({ items }),
        clear: z.object({ items }),
        note: z.object({ item, text: z.string() }),
      }),
    ),
    place: z.partial(
      z.object({
        focus: item,
        similarTo: item,
        batch: z.int(),
        seed: z.string(),
        search: z.string(),
        comparison: pipeline,
        selecting: pipeline,
        training: pipeline,
      }),
    ),
  };
}

export function checkSchema(schema: z.ZodMiniType | undefined, value: unknown, ...path: (string | number)[]): void {
  const issue = schema?.safeParse(value).error?.issues[0];
  if (issue)
    throw createDamagedFileError(
      'project',
      `${[...path, ...issue.path].join('.') || 'what it holds'} is missing or wrong`,
    );
}

/** The parts of a file that do not depend on how its samples are stored. */
export interface StoredRecords {
  readonly project: { readonly place: object; readonly summary: { readonly items: number } };
  readonly answerKey?: StoredColumn;
  readonly log: readonly { kind: string; changes: { type: string }[]; spans?: { recording: string[] } }[];
  readonly batches: readonly { number: number; spans?: { recording: string[] } }[];
}

/**
 * Validates the fields that opening needs, and preserves unknown fields. A record's items are indices in its own
 * span table. Only version 1 has records whose items are indices in the series.
 */
export function validateRecords(data: unknown, version: 1 | 2): StoredRecords {
  checkSchema(projectRecords, data);
  const records = data as StoredRecords;
  const { project, log, batches } = records;
  let indexLimit = 0;
  const schemas = createItemSchemas(() => indexLimit);
  function checkSpanTable(record: { spans?: { recording: string[] } } | undefined, ...path: (string | number)[]): void {
    checkSchema(spanColumns, record?.spans, ...path, 'spans');
    indexLimit = record?.spans?.recording.length ?? (version === 1 ? project.summary.items : 0);
  }
  batches.forEach((batch, index) => {
    checkSpanTable(batch, 'batches', index);
    checkSchema(schemas.batch, batch, 'batches', index);
    if (batch.number !== index + 1) throw createDamagedFileError('project', 'its batches are out of order');
  });
  log.forEach((entry, index) => {
    checkSpanTable(entry, 'log', index);
    checkSchema(schemas.entries.get(entry.kind), entry, 'log', index);
    if (entry.kind !== 'start' && entry.kind !== 'step') return;
    for (const [changeIndex, change] of entry.changes.entries())
      checkSchema(schemas.changes.get(change.type), change, 'log', index, 'changes', changeIndex);
  });
  indexLimit = project.summary.items;
  // Invalid view state is dropped, so that the labels still open.
  const invalidKeys = schemas.place.safeParse(project.place).error?.issues.map(({ path }) => path[0]) ?? [];
  const viewState = Object.fromEntries(Object.entries(project.place).filter(([key]) => !invalidKeys.includes(key)));
  return { ...records, project: { ...project, place: viewState } };
}
