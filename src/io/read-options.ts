import type { SubjectOptions } from '../data/series/subjects.ts';
import type { SegmentationOptions } from '../methods/segmentation/options.ts';

export const SEPARATORS = ['comma', 'semicolon', 'tab', 'space', 'pipe'] as const;
export const LAYOUTS = ['rows', 'columns', 'recording', 'long', 'features'] as const;
export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
/** As aeon, Keras, EEGLAB and most MATLAB code order them. */
export const AXES = [
  'series,channels,samples',
  'series,samples,channels',
  'channels,samples,series',
  'samples,channels,series',
] as const;
export const DECIMALS = ['point', 'comma'] as const;
/** Common encodings, for a menu. Any name in the WHATWG Encoding Standard is accepted. */
export const ENCODINGS = [
  'utf-8',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'macintosh',
  'shift_jis',
  'gb18030',
  'big5',
  'euc-kr',
  'utf-16le',
  'utf-16be',
] as const;

export type Separator = (typeof SEPARATORS)[number];
export type Layout = (typeof LAYOUTS)[number];
export type DateOrder = (typeof DATE_ORDERS)[number];
export type Decimal = (typeof DECIMALS)[number];

/** How to read a file. Each absent field is detected. */
export interface ReadOptions extends SegmentationOptions, SubjectOptions {
  encoding?: string;
  separator?: Separator;
  decimal?: Decimal;
  /** Physical lines above the header, or above the first series where there is no header. */
  skipLines?: number;
  header?: boolean;
  /**
   * A series in each of the `rows` or `columns`; one sample a row, of one `recording` or (`long`) of several with an
   * id; or `features`, which have no order in time.
   */
  layout?: Layout;
  /** A header name, a column number from 1, or `none`. */
  idColumn?: string;
  /** As `idColumn`, or `folder` for the name of each file's directory. */
  labelColumn?: string;
  /** Header names or column numbers from 1. */
  ignoreColumns?: string[];
  /** Columns that stay with each item, and are not samples. */
  extraColumns?: string[];
  /** A header name, a column number from 1, or `none`. */
  timeColumn?: string;
  /** In the long layout, the column that names each row's channel. */
  channelColumn?: string;
  dateOrder?: DateOrder;
  /** A workbook's sheet, or a variable of a MAT or npz file. */
  part?: string;
  /** What the axes of a three-dimensional array are. */
  axes?: (typeof AXES)[number];
  /** The channels to keep, by name or by number from 1. */
  channels?: string[];
  /** The sampling rate in Hz. It overrides the files' own. */
  rate?: number;
  /** Keeps the items whose extra column holds this text. */
  where?: Readonly<Record<string, string>>;
}

export type CellType = 'empty' | 'integer' | 'fraction' | 'time' | 'text';

export interface SchemaColumn {
  /** From 1. */
  readonly number: number;
  /** Blank without a header. */
  readonly name: string;
  readonly role: 'id' | 'class' | 'time' | 'channel' | 'extra' | 'value' | 'ignored';
  readonly type?: CellType;
}

/** What the options referred to in the first file that was read with them. */
export interface SourceSchema {
  /** The first and last columns, and all that hold no samples. */
  readonly columns?: readonly SchemaColumn[];
  /** What detection gives without `skipLines` and `header`. Present where either was chosen. */
  readonly detected?: { readonly skipLines: number; readonly header: boolean };
  /** The name of the sheet or variable. */
  readonly part?: string;
  /** The file's own rate in Hz, where `rate` replaced it. */
  readonly statedRate?: number;
}

/** A project's `readOptions` and a model's `reading.options`. Released ones have none of the added fields. */
export interface StoredReadOptions extends ReadOptions {
  readonly schema?: SourceSchema;
  /** The options of files that were added later with choices of their own. */
  readonly additions?: readonly StoredReadOptions[];
  /** Identifies the files that were read with these options. */
  readonly fileHashes?: readonly string[];
  /** What a project does with a class column. */
  readonly classUse?: 'answer-key' | 'labels';
}

export function pickCutOptions({ cut, window, step, threshold }: SegmentationOptions): SegmentationOptions {
  return { cut, window, step, threshold };
}

export function isSameCut(first: SegmentationOptions, second: SegmentationOptions): boolean {
  return JSON.stringify(pickCutOptions(first)) === JSON.stringify(pickCutOptions(second));
}

/** Whether the options say more than how recordings are cut. */
export function hasReadChoices({ cut: _c, window: _w, step: _s, threshold: _t, ...rest }: ReadOptions): boolean {
  return Object.values(rest).some((value) => value !== undefined);
}

/** Records files that were added with `explicitOptions`, if a model needs that to read them in the same way. */
export function recordAddition(
  stored: StoredReadOptions,
  explicitOptions: ReadOptions,
  fileHashes: readonly string[],
): StoredReadOptions {
  const hasOwnCut = !isSameCut(stored, explicitOptions);
  if (!hasOwnCut && !hasReadChoices(explicitOptions) && stored.rate === undefined) return stored;
  const { cut: _c, window: _w, step: _s, threshold: _t, ...readChoices } = explicitOptions;
  return {
    ...stored,
    additions: [...(stored.additions ?? []), { ...(hasOwnCut ? explicitOptions : readChoices), fileHashes }],
  };
}
