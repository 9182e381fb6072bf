import { formatCount, formatCountWithNoun, formatPercent } from '../../../common/text-format.ts';
import { SOURCES } from '../../../data/label.ts';
import { listPipelineMethods } from '../../../methods/pipeline/pipeline.ts';
import { groupIndices } from '../../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../../numerics/points.ts';
import { getExportOutcome } from '../../../project/export-outcome.ts';
import { buildMethodsText } from '../../../project/report/methods-text.ts';
import { ClassTag } from '../../components/display.tsx';
import { getSignals, type Session } from '../../state/session.ts';
import { DatasetStatistics } from '../gallery/DatasetStatistics.tsx';
import { Samples } from '../gallery/Samples.tsx';
import { AuditFindings } from './AuditFindings.tsx';
import { createStudy } from './reporting.ts';

const EXAMPLE_COUNT = 5;
const MAX_PLOTTED_CLASS_COUNT = 60;
const MAX_LISTED_COUNT = 6;
const SOURCE_NAMES = { person: 'One by one', group: 'In groups', imported: 'Imported', model: 'Guessed' };

const truncateLines = (lines: readonly string[]) =>
  lines.length > MAX_LISTED_COUNT
    ? [...lines.slice(0, MAX_LISTED_COUNT), `and ${formatCount(lines.length - MAX_LISTED_COUNT)} more`]
    : lines;

function ClassSection({ session }: { session: Session }) {
  const { series } = getSignals();
  const { classes: names, classOf, source } = getExportOutcome(session);
  const members = groupIndices(classOf, names.length);
  const classes = session.labels.classes.flatMap((labelClass) => {
    const items = members[names.indexOf(labelClass.name)] ?? [];
    return items.length ? { ...labelClass, items } : [];
  });
  const sources = Object.entries(SOURCE_NAMES).map(([id, name]) => ({
    name,
    from: SOURCES.indexOf(id as keyof typeof SOURCE_NAMES),
  }));
  return (
    <>
      <table className="full">
        <thead>
          <tr>
            <th>Class</th>
            {[...sources.map(({ name }) => name), 'All', 'Share'].map((name) => (
              <th key={name} className="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {classes.map(({ items, ...labelClass }) => (
            <tr key={labelClass.id}>
              <th scope="row">
                <ClassTag {...labelClass} />
              </th>
              {sources.map(({ from: sourceCode }) => (
                <td key={sourceCode} className="numeric">
                  {formatCount(items.filter((item) => source[item] === sourceCode).length)}
                </td>
              ))}
              <td className="numeric">{formatCount(items.length)}</td>
              <td className="numeric">{formatPercent(items.length / classOf.length, 1)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="muted small">
        These are the counts of the export, where an answer in an audit overrules a guess. Below are labeled examples.
      </p>
      {classes.slice(0, MAX_PLOTTED_CLASS_COUNT).map(({ items, ...labelClass }) => {
        const labeledItems = items.filter((item) => source[item]);
        const individuallyLabeledItems = labeledItems.filter((item) => SOURCES[source[item]] !== 'group');
        const exampleItems = individuallyLabeledItems.length ? individuallyLabeledItems : labeledItems;
        return (
          <figure key={labelClass.id}>
            <figcaption>
              <ClassTag {...labelClass} />
            </figcaption>
            <Samples
              series={series}
              items={getEvenlySpacedRows({ count: exampleItems.length }, EXAMPLE_COUNT).map(
                (index) => exampleItems[index],
              )}
              color={labelClass.color}
            />
          </figure>
        );
      })}
    </>
  );
}

export function Report({ session, checksum }: { session: Session; checksum: string }) {
  const { project } = session;
  const study = createStudy(session);
  const { paragraph, references } = buildMethodsText(study);
  const { training, audit, version, counts } = study;
  const [representation, distance, , model] = training ? listPipelineMethods(training.pipeline) : [];
  return (
    <main>
      <h1>{project.name}</h1>
      <p className="muted">
        Written by Exemplar {version} on {new Date().toLocaleDateString('en-GB', { dateStyle: 'long' })}.
      </p>
      <h2>Data</h2>
      <DatasetStatistics summary={project.summary} />
      <p>
        {project.synthetic
          ? 'Synthetic: generated from a seed, not recorded.'
          : `Read from ${formatCountWithNoun(project.files.length, 'file')}: ${truncateLines(project.files).join(', ')}.`}
      </p>
      <p>
        Checksum of the ids and samples: <code>{checksum}</code>. <code>exemplar inspect --json</code> prints the same
        for files that are read alike.
      </p>
      {project.notes.length > 0 && <p className="muted small notes">{truncateLines(project.notes).join('\n')}</p>}
      <h2>Audit</h2>
      {audit ? (
        <AuditFindings {...audit} />
      ) : (
        <p>
          {counts.model + counts.group
            ? 'These guesses have not been audited, so no accuracy is known.'
            : 'There are no current guesses to audit.'}
        </p>
      )}
      <h2>Methods</h2>
      {training && (
        <p>
          Representation <code>{representation.id}</code>, distance <code>{distance.id}</code>, model{' '}
          <code>{model.id}</code>, seed <code>{training.seed}</code>. For a paper:
        </p>
      )}
      <blockquote>{paragraph}</blockquote>
      <ol className="small">
        {references.map((reference) => (
          <li key={reference}>{reference}</li>
        ))}
      </ol>
      <h2>Classes</h2>
      <ClassSection session={session} />
    </main>
  );
}
