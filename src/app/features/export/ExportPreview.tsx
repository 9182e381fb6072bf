import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { resultColumns, resultRows } from '../../../engine/results.ts';
import { Table } from '../../components/display.tsx';
import { getSignals } from '../../state/session.ts';
import type { ExportPlan } from './exporting.ts';

const PREVIEW_LIMITS = { rows: 12, paths: 4 };

export function ExportRowsPreview({ outcome }: ExportPlan) {
  const { series } = getSignals();
  const columns = resultColumns(series);
  return (
    <Table label="The first rows of the file" className="full">
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {resultRows(series, outcome, PREVIEW_LIMITS.rows).map((row) => (
          <tr key={row.id}>
            {columns.map((column) => (
              <td key={column}>{row[column]}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

export function ExportContentsPreview({ fileName, paths, notes, counts }: ExportPlan) {
  const hiddenPathCount = paths.length - PREVIEW_LIMITS.paths;
  return (
    <>
      <h2 className="clipped">{fileName}</h2>
      {paths.length > 1 && (
        <p className="muted small export-note">
          Holds {paths.slice(0, PREVIEW_LIMITS.paths).join(', ')}
          {hiddenPathCount > 0 && ` and ${formatCountWithNoun(hiddenPathCount, 'more file')}`}.
        </p>
      )}
      {notes.map((note) => (
        <p key={note} className="export-note">
          {note}
        </p>
      ))}
      <Table label="The classes in the file" className="full">
        <thead>
          <tr>
            <th>Class</th>
            <th>Series</th>
            <th>Labeled</th>
            <th>Guessed</th>
          </tr>
        </thead>
        <tbody>
          {counts
            .filter(({ label }) => label)
            .map(({ label, count, labeled, guessed }) => (
              <tr key={label}>
                <td>{label}</td>
                <td>{formatCount(count)}</td>
                <td>{formatCount(labeled)}</td>
                <td>{formatCount(guessed)}</td>
              </tr>
            ))}
        </tbody>
      </Table>
    </>
  );
}
