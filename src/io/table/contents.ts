import type { FileContents } from '../format.ts';

export interface TableContents extends FileContents {
  /**
   * Set where each series is one row or column: its index among the `count` rows or columns, including those that were
   * left out. It aligns the series with ids and classes that are stored outside the table.
   */
  readonly origin?: { readonly indices: readonly number[]; readonly count: number };
  readonly hasRowNumberIds?: boolean;
}
