import { useState } from 'react';
import { formatCount, formatCountWithNoun, formatPercent } from '../../../common/text-format.ts';
import { describeAssignment } from '../../../project/assignment.ts';
import { computePairwiseAgreements } from '../../../project/labels/annotators.ts';
import { Button, Form, MenuField, TextField } from '../../components/controls.tsx';
import { Callout, EmptyState, Heading, Table } from '../../components/display.tsx';
import { FileButton } from '../../components/FileButton.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { useBusy } from '../../state/job.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { SaveSubmissionButton } from '../label/SaveSubmissionButton.tsx';
import { getAssignmentItems, mergeFiles, sendBatch } from './annotators.ts';
import { Disagreements } from './Disagreements.tsx';

function SendForm() {
  const session = useSession();
  const [batchNumber, setBatchNumber] = useState(session.batches.findLastIndex(({ items }) => items.length) + 1);
  const [name, setName] = useState('');
  const busy = useBusy();
  const items = getAssignmentItems(session, batchNumber);
  const itemCount = items.length;
  return (
    <Form className="panel stack" onSubmit={() => sendBatch(batchNumber, name.trim())}>
      <h2>Send</h2>
      <MenuField
        label="Which series?"
        about={itemCount ? describeAssignment(getSignals(), items) : 'Pick a batch, or label some series yourself.'}
        value={`${batchNumber}`}
        options={[
          ...session.batches
            .filter(({ items }) => items.length)
            .map(({ number }) => [`${number}`, `Batch ${number}`] as const),
          ['0', 'All that are labeled'],
        ]}
        onChange={(selectedValue) => setBatchNumber(Number(selectedValue))}
      />
      {session.labels.classes.length === 0 && (
        <Callout>Name your classes on the Label screen first, so that you both use the same ones.</Callout>
      )}
      <TextField
        label="Your colleague’s name"
        required
        pattern=".*\S.*"
        maxLength={60}
        value={name}
        onChange={setName}
      />
      <Button type="submit" look="primary" disabled={busy || itemCount === 0}>
        Save {formatCountWithNoun(itemCount, 'series', 'series')} to send
      </Button>
    </Form>
  );
}

function Agreement() {
  const { readers } = useSession(({ labels }) => labels);
  const pairs = computePairwiseAgreements(readers, 'You');
  if (readers.colleagues.length === 0)
    return (
      <p className="muted">
        Your colleague opens the file in Exemplar, labels it, and sends it back. Where you have made no decision, theirs
        is taken. Where you differ, you decide.
      </p>
    );
  return (
    <>
      <p>
        Merged:{' '}
        {readers.colleagues
          .map(({ name, classOf }) => `${formatCountWithNoun(classOf.size, 'label')} from ${name}`)
          .join(', ')}
        .
      </p>
      {pairs.length > 0 && (
        <Table label="Agreement" className="full">
          <thead>
            <tr>
              <th>Readers</th>
              <th className="numeric">Both labeled</th>
              <th className="numeric">Agree</th>
              <th className="numeric">Cohen’s kappa</th>
            </tr>
          </thead>
          <tbody>
            {pairs.map(({ names, shared, agreed, kappa }) => (
              <tr key={JSON.stringify(names)}>
                <td>{names.join(' and ')}</td>
                <td className="numeric">{formatCount(shared)}</td>
                <td className="numeric">{formatPercent(agreed / shared, 1)}</td>
                <td className="numeric">{Number.isNaN(kappa) ? 'One class only' : kappa.toFixed(2)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      )}
      <p className="muted small">
        {pairs.length
          ? 'Kappa is 1 for full agreement, and 0 for what chance gives. It counts your labels as they were before you merged, so settling does not raise it.'
          : 'No series was labeled by two of you before the merge, so there is no agreement to measure.'}
      </p>
    </>
  );
}

export function AnnotatorsScreen() {
  const { project, labels, place } = useSession();
  const { disputed } = labels.readers;
  if (project.assignedTo !== undefined)
    return (
      <EmptyState
        title={`This batch is for ${project.assignedTo}`}
        action={<SaveSubmissionButton look="primary large" />}
      >
        Label it, and send the file back. Whoever sent it merges it on their own Readers screen.
      </EmptyState>
    );
  if (place.settling) return <Disagreements />;
  return (
    <div className="page stack">
      <Heading title="Readers">
        Have a colleague label a batch blind, to share the work or to see how well you agree.
      </Heading>
      <div className="beside">
        <SendForm />
        <section className="panel stack">
          <h2>Merge</h2>
          <Agreement />
          <div className="row wrap">
            <FileButton onChoose={mergeFiles}>Merge a returned file</FileButton>
            {disputed.length > 0 && (
              <Button look="primary" onClick={() => updateGalleryView({ settling: true, focus: undefined })}>
                Settle {formatCountWithNoun(disputed.length, 'disagreement')}
              </Button>
            )}
          </div>
        </section>
      </div>
    </div>
  );
}
