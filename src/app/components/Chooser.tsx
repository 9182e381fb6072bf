import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { Form } from './controls.tsx';
import { Dialog } from './Dialog.tsx';

export interface Choice {
  readonly key: string;
  readonly shown: ReactNode;
  run(): void;
}

interface Props {
  title: string;
  label: string;
  placeholder: string;
  getChoices(text: string): readonly Choice[];
  onClose(): void;
}

/** A dialog that filters its choices as the user types. Arrow keys move the selection, and Enter runs it. */
export function Chooser({ title, label, placeholder, getChoices, onClose }: Props) {
  const [text, setText] = useState('');
  const [activeIndex, setActiveIndex] = useState(0);
  const id = useId();
  const choices = getChoices(text.trim());

  function runChoice(index: number) {
    onClose();
    choices[index]?.run();
  }

  function handleKeyDown(event: KeyboardEvent) {
    const offset = { ArrowDown: 1, ArrowUp: choices.length - 1 }[event.key];
    if (!offset) return;
    event.preventDefault();
    const nextIndex = (activeIndex + offset) % choices.length;
    setActiveIndex(nextIndex);
    document.getElementById(id + nextIndex)?.scrollIntoView({ block: 'nearest' });
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form className="stack tight chooser" onSubmit={() => runChoice(activeIndex)}>
        <input
          aria-label={label}
          aria-describedby={choices.length ? id + activeIndex : undefined}
          placeholder={placeholder}
          maxLength={100}
          value={text}
          onKeyDown={handleKeyDown}
          onChange={({ target }) => {
            setText(target.value);
            setActiveIndex(0);
          }}
        />
        <div>
          {choices.map(({ key, shown }, index) => (
            <button
              key={key}
              id={id + index}
              type="button"
              className="choice match"
              aria-current={index === activeIndex}
              onClick={() => runChoice(index)}
            >
              {shown}
            </button>
          ))}
          {choices.length === 0 && text && <p className="muted">Nothing matches.</p>}
        </div>
      </Form>
    </Dialog>
  );
}
