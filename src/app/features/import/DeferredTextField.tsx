import { Field } from '../../components/controls.tsx';

interface Props {
  label: string;
  value: string | number | undefined;
  placeholder?: string;
  type?: 'number';
  /** `text` is undefined if the input is empty. */
  onCommit(text: string | undefined): void;
}

/** Commits on Enter or blur, because re-reading the files on every keystroke would be slow and distracting. */
export function DeferredTextField({ label, value = '', onCommit, ...inputProps }: Props) {
  return (
    <Field label={label}>
      {(control) => (
        <input
          {...control}
          {...inputProps}
          key={value}
          min={0}
          step="any"
          defaultValue={value}
          onBlur={({ target }) => target.value !== String(value) && onCommit(target.value.trim() || undefined)}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
      )}
    </Field>
  );
}

export function DeferredListField({
  value,
  onCommit,
  ...props
}: {
  label: string;
  placeholder: string;
  value?: string[];
  onCommit(list?: string[]): void;
}) {
  const parseList = (text?: string) =>
    text
      ?.split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);
  return <DeferredTextField {...props} value={value?.join(', ')} onCommit={(text) => onCommit(parseList(text))} />;
}
