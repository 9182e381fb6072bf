import type { ByteChunk } from '../../data/samples/byte-store.ts';
import type { SeriesMetadata } from '../../data/series/metadata.ts';
import type { Separator } from '../read-options.ts';
import type { Rows } from '../text/rows.ts';

/** Rows and columns, from text or from any other format. Every table is planned and read through this. */
export interface Sheet {
  /** Only text has these. */
  readonly text?: { readonly separator: Separator; readonly encoding: string };
  /** The columns whose numbers are seconds since 1970, and whose text is that date. */
  readonly instants?: readonly SeriesMetadata['dated'][];
  /** Whether the format declares its rows and columns, as arrays, Parquet and ARFF do. Empty ones are then data, not formatting. */
  readonly isTyped?: boolean;
  /** The columns that the file's metadata declares as its row index. */
  readonly indexColumns?: readonly number[];
  rows(skipLines?: number): Rows;
  /** An upper bound on the row count. It may be `Infinity` for more than `countLimit` rows, so that counting stops early. */
  readonly maxRowCount: (countLimit: number) => number;
  /** Keeps a copy of decoded values outside the heap. A sheet that is in memory anyway has none. */
  readonly spill?: (bytes: Uint8Array) => ByteChunk;
}
