import { useState } from 'react';
import { formatCountWithNoun } from '../../../common/text-format.ts';
import { getAuditAnswers } from '../../../project/audit-state.ts';
import { findClassNameProblem } from '../../../project/labels/class-choice.ts';
import { CLASS_COLORS } from '../../../project/labels/classes.ts';
import type { LabelState } from '../../../project/labels/label-state.ts';
import { Button, Form, MenuField, TextField } from '../../components/controls.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { showNotice } from '../../state/notice.ts';
import { getOpenProject, useSession } from '../../state/session.ts';

export function ClassDialog({ edited, onClose }: { edited: LabelState['classes'][number]; onClose(): void }) {
  const otherClasses = useSession(({ labels }) => labels.classes).filter(({ id }) => id !== edited.id);
  const [name, setName] = useState(edited.name);
  const [color, setColor] = useState(edited.color);
  const [mergeTargetId, setMergeTargetId] = useState('');
  const nameError = findClassNameProblem(name.trim(), otherClasses);
  const classId = edited.id;

  function saveClass() {
    if (name.trim() !== edited.name || color !== edited.color) getOpenProject().editClass(classId, name.trim(), color);
    onClose();
  }

  function deleteClass() {
    const session = useSession.getState();
    const auditAnswerCount = [...getAuditAnswers(session).values()].filter(
      (classIndex) => session.labels.classes[classIndex].id === classId,
    ).length;
    const { opinions } = session.labels.readers;
    const disputeCount = [...opinions.values()].filter((itemOpinions) =>
      itemOpinions.some(({ classIndex }) => session.labels.classes[classIndex].id === classId),
    ).length;
    getOpenProject().deleteClass(classId);
    showNotice(
      `Deleted “${edited.name}” and its ${formatCountWithNoun(edited.count, 'label')}${auditAnswerCount ? ` and ${formatCountWithNoun(auditAnswerCount, 'audit answer')}` : ''}${disputeCount ? `, and took it out of ${formatCountWithNoun(disputeCount, 'disagreement')}` : ''}. Undo brings them back.`,
    );
    onClose();
  }

  function mergeClass() {
    getOpenProject().mergeClass(classId, mergeTargetId);
    onClose();
  }

  return (
    <Dialog title="Edit the class" onClose={onClose}>
      <Form className="stack" onSubmit={mergeTargetId ? mergeClass : saveClass}>
        <TextField
          label="Name"
          about={nameError}
          aria-invalid={nameError !== undefined}
          maxLength={100}
          value={name}
          onChange={setName}
        />
        <div role="radiogroup" aria-label="Colour" className="row wrap colors">
          {Object.entries(CLASS_COLORS).map(([colorName, value]) => (
            <input
              key={value}
              type="radio"
              name="color"
              aria-label={colorName}
              title={colorName}
              style={{ background: value }}
              checked={value === color}
              onChange={() => setColor(value)}
            />
          ))}
        </div>
        {otherClasses.length > 0 && (
          <MenuField
            label="Merge into"
            about={mergeTargetId && `Its ${formatCountWithNoun(edited.count, 'label')} will move to that class.`}
            value={mergeTargetId}
            options={[
              ['', 'No other class'],
              ...otherClasses.map((otherClass) => [otherClass.id, otherClass.name] as const),
            ]}
            onChange={setMergeTargetId}
          />
        )}
        <div className="row">
          <Button look="danger" onClick={deleteClass}>
            Delete the class
          </Button>
          <span className="grow" />
          <Button type="submit" look="primary" disabled={!mergeTargetId && nameError !== undefined}>
            {mergeTargetId ? 'Merge' : 'Save'}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
