// The JSON that pandas adds to a Parquet file: https://pandas.pydata.org/docs/development/developer.html
import * as z from 'zod/mini';

const Integer = z.union([z.int(), z.bigint()]);
const RangeIndex = z.object({ name: z.unknown(), start: Integer, stop: Integer, step: Integer });
const Metadata = z.object({
  index_columns: z.array(z.union([z.string(), RangeIndex])),
  columns: z.array(z.object({ field_name: z.unknown(), numpy_type: z.unknown() })),
});

const TICKS_PER_SECOND: Record<string, number> = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

export interface PandasMetadata {
  /** The names of the fields that store the index. */
  readonly indexFields: readonly string[];
  /** A `RangeIndex` has no field. `name` is undefined if it has none. */
  readonly rangeIndex?: { readonly name?: string; readonly start: bigint; readonly step: bigint };
  /** By field name. A `timedelta` is stored as a bare count of ticks. */
  readonly ticksPerSecond: ReadonlyMap<unknown, number>;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, (_, value, { source = '' }: { source?: string } = {}) =>
      /^-?\d{16,}$/.test(source) ? BigInt(source) : value,
    );
  } catch {
    return undefined;
  }
}

/** Metadata that is absent or malformed declares nothing. */
export function parsePandasMetadata(json: string | undefined, rowCount: number): PandasMetadata {
  const { index_columns: indices = [], columns = [] } = Metadata.safeParse(parseJson(json ?? '')).data ?? {};
  const ticksPerSecond = new Map<unknown, number>();
  for (const { field_name: fieldName, numpy_type: type } of columns) {
    const unit = /^timedelta64\[([mun]?s)\]$/.exec(String(type))?.[1];
    if (unit) ticksPerSecond.set(fieldName, TICKS_PER_SECOND[unit]);
  }
  const indexFields = indices.filter((index) => typeof index === 'string');
  const range = indices.find((index) => typeof index !== 'string');
  if (!range) return { indexFields, ticksPerSecond };
  const [start, stop, step] = [range.start, range.stop, range.step].map(BigInt);
  // Arrow copies the metadata unchanged when it filters or splits a table. pandas then ignores the range too.
  const isCurrent = Math.ceil(Number(stop - start) / Number(step)) === rowCount;
  const name = range.name === null ? undefined : String(range.name);
  return { indexFields, ticksPerSecond, rangeIndex: isCurrent ? { name, start, step } : undefined };
}
