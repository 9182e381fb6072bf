import { formatCountWithNoun } from '../../../common/text-format.ts';
import type { ReadOutcome } from '../../../platform/browser/workers/reading.ts';
import { Table } from '../../components/display.tsx';

export function RawTable({ table }: { table: NonNullable<NonNullable<ReadOutcome['preview']>['table']> }) {
  const { columns, rows, columnCount } = table;
  const getColumnClassName = (columnIndex: number) =>
    `${columns[columnIndex].role} ${columnIndex > 0 && columns[columnIndex].number > columns[columnIndex - 1].number + 1 ? 'after-gap' : ''}`;
  return (
    <section className="panel stack tight">
      <h2>
        The first rows <span className="muted">of {formatCountWithNoun(columnCount, 'column')}</span>
      </h2>
      <Table label="The first rows" className="raw-table small">
        <thead>
          <tr>
            {columns.map(({ number, name, role }, columnIndex) => (
              <th key={number} className={getColumnClassName(columnIndex)}>
                {name || number} {role !== 'value' && <span className="badge">{role}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
            <tr key={row}>
              {columns.map(({ number }, columnIndex) => (
                <td key={number} className={getColumnClassName(columnIndex)}>
                  {cells[columnIndex]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </section>
  );
}
