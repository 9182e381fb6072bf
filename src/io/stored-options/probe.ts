import { InputError } from '../../common/errors.ts';
import type { Preview, ReadContext } from '../format.ts';
import { readFile } from '../import/read-file.ts';
import { catchInputError } from '../messages.ts';
import type { CellType, ReadOptions, SchemaColumn, SourceSchema } from '../read-options.ts';
import type { ByteSource } from '../source.ts';
import type { TablePreview } from '../table-preview.ts';
import { splitNameAndUnit } from '../text/column-names.ts';
import { getCellKind, parseNumberLeniently } from '../text/numbers.ts';
import { isDateOrClock } from '../text/times.ts';

/** Returns the preview of one file under `options`. */
export type Probe = (options: ReadOptions) => Promise<Preview>;

/** The inputs from which one stored option is resolved for one file. */
export interface Resolution {
  readonly file: ByteSource;
  readonly probe: Probe;
  /** The stored options that the user has not replaced for this file. */
  readonly stored: ReadOptions;
  readonly schema?: SourceSchema;
  /** The earlier files' channel names, where all have one. */
  readonly channelNames?: readonly string[];
  readonly featureNames?: readonly string[];
  /** The earlier files' extra columns. A model does not store them. */
  readonly extraNames?: readonly string[];
  /** Undefined where it is not known. */
  readonly hasClasses?: boolean;
  /** The stored options were given in this same command, so they hold where the file is ambiguous. */
  readonly isSameCommand?: boolean;
}

/** Returns the alternatives for some options, best first. `options` holds those that are resolved already. */
export type Resolver = (resolution: Resolution, options: ReadOptions) => Promise<ReadOptions[]> | ReadOptions[];

export interface ProbedColumn extends SchemaColumn {
  readonly type: CellType;
  /** The first rows' cells, without gaps. */
  readonly cells: readonly string[];
}

export function serializeOptions(options: ReadOptions): string {
  const entries = Object.entries(options).filter(([, value]) => value !== undefined);
  return JSON.stringify(entries.sort(([a], [b]) => a.localeCompare(b)));
}

export function createProbe(
  file: ByteSource,
  context: Pick<ReadContext, 'isMultiFileImport' | 'isImportedFileName'>,
): Probe {
  const previews = new Map<string, Promise<Preview>>();
  async function readPreview(options: ReadOptions): Promise<Preview> {
    const preview: Preview = {};
    const progress = () => {
      if (preview.table || preview.channels) throw new InputError('The preview is complete.');
    };
    await catchInputError(() => readFile(file, { ...context, options, preview, progress }));
    return preview;
  }
  return (options) => previews.getOrInsertComputed(serializeOptions(options), () => readPreview(options));
}

function classifyCells(cells: readonly string[]): CellType {
  if (cells.length === 0) return 'empty';
  if (cells.every((cell) => getCellKind(cell) === 'number'))
    return cells.every((cell) => Number.isInteger(parseNumberLeniently(cell))) ? 'integer' : 'fraction';
  return cells.every(isDateOrClock) ? 'time' : 'text';
}

export function listColumns({ columns, rows }: TablePreview): ProbedColumn[] {
  return columns.map(({ number, name, role }, index) => {
    const cells = rows.map((row) => row[index]).filter((cell) => getCellKind(cell) !== 'gap');
    return { number, name, role, cells, type: classifyCells(cells) };
  });
}

export const isSameName = (a: string, b: string) => a.trim().toLowerCase() === b.trim().toLowerCase();

export function isMonotonic(cells: readonly string[]): boolean {
  const values = cells.map((cell) => parseNumberLeniently(cell) ?? Number.NaN);
  const signs = new Set(values.slice(1).map((value, index) => Math.sign(value - values[index])));
  return !signs.has(Number.NaN) && signs.has(1) !== signs.has(-1);
}

/** Whether the earlier files had a column of this name. A channel's column may add a unit to the channel's name. */
export function isKnownName({ schema, channelNames, featureNames, extraNames }: Resolution, name: string): boolean {
  const names = [schema?.columns?.map((column) => column.name), channelNames, featureNames, extraNames].flat();
  const bareName = splitNameAndUnit(name).name;
  return names.some(
    (earlierName) => earlierName && (isSameName(earlierName, name) || isSameName(earlierName, bareName)),
  );
}
