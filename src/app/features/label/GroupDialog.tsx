import { useId, useMemo, useState } from 'react';
import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { findClassNameProblem } from '../../../project/labels/class-choice.ts';
import { MAX_OVERLAY_COUNT, OverlayPlot } from '../../charts/OverlayPlot.tsx';
import { Button, Field, Form, TextField } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { closeGroup, labelGroup } from '../../state/grouping.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { Samples } from '../gallery/Samples.tsx';

const ATYPICAL_PREVIEW_COUNT = 12;

export function GroupDialog({ items, className }: { items: Int32Array; className: string }) {
  const { series } = getSignals();
  const classes = useSession(({ labels }) => labels.classes);
  const [text, setText] = useState(className);
  const [trimmedCount, setTrimmedCount] = useState(0);
  const [excludedItems, setExcludedItems] = useState<readonly number[]>([]);
  const datalistId = useId();
  const members = useMemo(
    () => items.subarray(trimmedCount).filter((item) => !excludedItems.includes(item)),
    [items, trimmedCount, excludedItems],
  );
  const name = text.trim();
  const existingClass = classes.find((labelClass) => labelClass.name === name);
  const canSubmit = members.length > 0 && (existingClass !== undefined || !findClassNameProblem(name, classes));

  return (
    <Dialog title="Label a whole group" wide onClose={closeGroup}>
      <Form className="stack" onSubmit={() => canSubmit && labelGroup(members, name)}>
        <div className="group-choices">
          <TextField
            label="Class"
            placeholder="A class, or a new name"
            list={datalistId}
            maxLength={100}
            value={text}
            onChange={setText}
          />
          <datalist id={datalistId}>
            {classes.map((labelClass) => (
              <option key={labelClass.id} value={labelClass.name} />
            ))}
          </datalist>
          <Field label={`Leave out the least typical: ${trimmedCount ? formatCount(trimmedCount) : 'none'}`}>
            {(control) => (
              <input
                {...control}
                type="range"
                min={0}
                max={items.length - 1}
                value={trimmedCount}
                onChange={({ target }) => setTrimmedCount(Number(target.value))}
              />
            )}
          </Field>
          <Button type="submit" look="primary" disabled={!canSubmit}>
            Label {formatCountWithNoun(members.length, 'series', 'series')}
            {canSubmit && !existingClass && ' with a new class'}
          </Button>
        </div>
        <section className="stack tight">
          <h3>
            {members.length > MAX_OVERLAY_COUNT ? `${MAX_OVERLAY_COUNT} of the` : 'The'} {formatCount(members.length)},
            overlaid
            {series.kind === 'sound' && ' as spectra'}
          </h3>
          <OverlayPlot series={series} items={members} height={170} color={existingClass?.color} />
        </section>
        <section className="stack tight">
          <h3>
            The least typical <span className="muted small">Click one to leave it out.</span>
          </h3>
          <Samples
            series={series}
            items={[...members.subarray(0, ATYPICAL_PREVIEW_COUNT)]}
            action={{ name: 'Leave out', run: (item) => setExcludedItems([...excludedItems, item]) }}
          />
        </section>
        <p className="muted small">
          This is one step to undo, and is recorded as a group’s label. Labels of your own stay as they are.
        </p>
      </Form>
    </Dialog>
  );
}
