import type { Decimal, Layout, Separator } from './read-options.ts';

export type Role = 'id' | 'class' | 'time' | 'channel' | 'extra' | 'value' | 'ignored';

/** How one table's head was read. */
export interface TablePreview {
  text: { readonly separator: Separator; readonly encoding: string } | undefined;
  layout: Layout;
  decimal: Decimal;
  skipLines: number;
  header: boolean;
  columnCount: number;
  /** The first and last columns, and all that hold no samples. `name` is blank without a header. */
  columns: { number: number; name: string; role: Role }[];
  /** The first data rows' cells in those columns, as written. */
  rows: string[][];
}
