import { Pencil, Plus, Redo2, Undo2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { findClassNameProblem } from '../../../project/labels/class-choice.ts';
import { findFirstFreeSlot } from '../../../project/labels/classes.ts';
import { Form, IconButton } from '../../components/controls.tsx';
import { ClassTag } from '../../components/display.tsx';
import { focusGallery } from '../../components/keys.ts';
import { closeGroup, openGroup, useGroup } from '../../state/grouping.ts';
import { clearLabel, createClass, decideFocusedItems, navigateHistory } from '../../state/labeling.ts';
import { showError } from '../../state/notice.ts';
import { closePanel, usePanel } from '../../state/panels.ts';
import { findSimilar } from '../../state/reviewing.ts';
import { useSession } from '../../state/session.ts';
import { getSlotKey } from '../commands/commands.ts';
import { useCommands } from '../commands/useCommands.ts';
import { ClassDialog } from './ClassDialog.tsx';
import { FindClassDialog } from './FindClassDialog.tsx';
import { GroupDialog } from './GroupDialog.tsx';
import './label.css';

function NewClassForm() {
  const [name, setName] = useState('');

  function handleSubmit() {
    const nameError = findClassNameProblem(name.trim(), useSession.getState().labels.classes);
    if (nameError) return showError(nameError);
    createClass(name.trim());
    setName('');
    // Move the focus, so that the next digit key assigns a label instead of typing into this input.
    focusGallery();
  }

  return (
    <Form className="row new-class" onSubmit={handleSubmit}>
      <input
        className="grow"
        aria-label="New class"
        placeholder="New class"
        maxLength={100}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <IconButton type="submit" icon={Plus} label="Add the class" />
    </Form>
  );
}

/** Lists the classes and their keys beside a gallery. The labeling shortcuts are bound while it is mounted. */
export function ClassPanel({ auditing }: { auditing?: boolean }) {
  const { group } = useGroup();
  useEffect(() => closeGroup, []);
  const { labels, history, selection } = useSession();
  const { panel } = usePanel();
  const [editedId, setEditedId] = useState<string>();
  const editedClass = labels.classes.find(({ id }) => id === editedId);
  const freeKey = getSlotKey(findFirstFreeSlot(labels.classes));
  useCommands({ inGallery: true });

  return (
    <aside className="class-panel" aria-label="Classes">
      <div className="row">
        <h2 className="grow">
          {selection.size ? `Label ${formatCountWithNoun(selection.size, 'series', 'series')} as` : 'Classes'}
        </h2>
        {!auditing && (
          <>
            <IconButton
              icon={Undo2}
              label="Undo"
              disabled={history.done.length === 0}
              onClick={() => navigateHistory('undo')}
            />
            <IconButton
              icon={Redo2}
              label="Redo"
              disabled={history.undone.length === 0}
              onClick={() => navigateHistory('redo')}
            />
          </>
        )}
      </div>
      <ul>
        {labels.classes.map((labelClass) => (
          <li key={labelClass.id} className="row">
            <button type="button" className="choice grow" onClick={() => decideFocusedItems({ id: labelClass.id })}>
              <kbd>{getSlotKey(labelClass.slot) ?? 'C'}</kbd>
              <ClassTag {...labelClass} />
              <span className="muted numeric">{!auditing && formatCount(labelClass.count)}</span>
              {labelClass.hint && <span className="hint muted">{labelClass.hint}</span>}
            </button>
            {!auditing && (
              <IconButton icon={Pencil} label={`Edit ${labelClass.name}`} onClick={() => setEditedId(labelClass.id)} />
            )}
          </li>
        ))}
      </ul>
      <NewClassForm />
      {freeKey && (
        <p className="muted small">
          Or press <kbd>{freeKey}</kbd> to label with a new class, and name it later.
        </p>
      )}
      <div className="other-choices">
        <button type="button" className="choice" onClick={() => decideFocusedItems('unsure')}>
          <kbd>U</kbd>
          <span>Unsure</span>
          <span className="muted numeric">{!auditing && formatCount(labels.unsureCount)}</span>
        </button>
        <button type="button" className="choice" onClick={clearLabel}>
          <kbd>⌫</kbd>
          <span>{auditing ? 'Back to the last one' : 'Remove the label'}</span>
        </button>
        {!auditing && (
          <>
            <button type="button" className="choice" onClick={openGroup}>
              <kbd>G</kbd>
              <span>Label the whole group</span>
            </button>
            <button type="button" className="choice" onClick={() => findSimilar()}>
              <kbd>F</kbd>
              <span>Find similar</span>
            </button>
          </>
        )}
      </div>
      {editedClass && <ClassDialog edited={editedClass} onClose={() => setEditedId(undefined)} />}
      {group && <GroupDialog {...group} />}
      {panel === 'find-class' && <FindClassDialog onClose={closePanel} />}
    </aside>
  );
}
