import type { Progress } from '../common/parallel.ts';
import type { Dataset } from '../data/series/series-set.ts';
import type { MemoryBudget } from './memory-budget.ts';
import type { ReadOptions } from './read-options.ts';
import type { ByteSource } from './source.ts';
import type { TablePreview } from './table-preview.ts';

export interface FileContents extends Dataset {
  /** What was assumed or left out, as sentences. The caller adds the file's name. */
  notes: string[];
  /** It holds no signals: its rows name other files, and give them a class or extra columns. */
  describesFiles?: boolean;
}

/** The options that a file offers. It is populated before most errors, so that the user can correct the options. */
export interface Preview {
  table?: TablePreview;
  parts?: { kind: 'Sheet' | 'Variable'; names: string[]; chosen: string };
  axes?: ReadOptions['axes'];
  /** All of the file's channels, whichever are kept. */
  channels?: string[];
  /** Whether the choice of encoding matters. */
  hasText?: boolean;
}

export interface ReadContext {
  readonly options: ReadOptions;
  readonly progress: Progress;
  /** Populated by the reader. */
  readonly preview: Preview;
  /** Whether other files are read with this one. */
  readonly isMultiFileImport: boolean;
  /** Shared by the files of one import. By default a file has a budget of its own. */
  readonly memoryBudget?: MemoryBudget;
  /** Whether this text is the path or the name of one of them. */
  isImportedFileName(text: string): boolean;
}

/** A reader throws an `InputError` whose message leaves the file's name to the caller. */
export type FormatReader = (file: ByteSource, context: ReadContext) => FileContents | Promise<FileContents>;
