import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useRef } from 'react';

export function Button({ look = '', ...props }: ComponentProps<'button'> & { look?: string }) {
  return <button type="button" className={`button ${look}`} {...props} />;
}

export function IconButton({
  icon: Icon,
  label,
  ...props
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <Button look="quiet icon" aria-label={label} title={label} {...props}>
      <Icon />
    </Button>
  );
}

interface FieldProps {
  label: string;
  about?: ReactNode;
  children(control: { id: string; 'aria-describedby'?: string }): ReactNode;
}

export function Field({ label, about, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': about ? `${id}about` : undefined })}
      {about && (
        <p id={`${id}about`} className="muted small">
          {about}
        </p>
      )}
    </div>
  );
}

export type Options<Value extends string> = readonly (readonly [value: Value, name: string, disabled?: boolean])[];

interface ChoiceProps<Value extends string> {
  value: Value;
  options: Options<Value>;
  onChange(value: Value): void;
}

export function Menu<Value extends string>({
  options,
  onChange,
  ...props
}: ChoiceProps<Value> & Omit<ComponentProps<'select'>, 'onChange'>) {
  const isPointerInput = useRef(false);
  return (
    <select
      onPointerDown={() => Object.assign(isPointerInput, { current: true })}
      onBlur={() => Object.assign(isPointerInput, { current: false })}
      onChange={({ target }) => {
        // Blur after a click, so that shortcuts work again. Each arrow key fires a change, so keyboard use keeps focus.
        if (isPointerInput.current && !target.closest('dialog')) target.blur();
        onChange(target.value as Value);
      }}
      {...props}
    >
      {options.map(([value, name, disabled]) => (
        <option key={value} value={value} disabled={disabled}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function MenuField<Value extends string>({
  label,
  about,
  ...choice
}: ChoiceProps<Value> & Omit<FieldProps, 'children'>) {
  return (
    <Field label={label} about={about}>
      {(control) => <Menu {...control} {...choice} />}
    </Field>
  );
}

interface TextFieldProps
  extends Omit<FieldProps, 'children'>,
    Omit<ComponentProps<'input'>, 'onChange' | 'about' | 'children'> {
  onChange(text: string): void;
}

export function TextField({ label, about, onChange, ...input }: TextFieldProps) {
  return (
    <Field label={label} about={about}>
      {(control) => <input {...control} {...input} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export function Segmented<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<Value> & { label: string }) {
  const groupName = useId();
  return (
    <div role="radiogroup" aria-label={label} className="segmented">
      {options.map(([option, name]) => (
        <label key={option}>
          <input
            type="radio"
            name={groupName}
            checked={option === value}
            onChange={() => onChange(option)}
            // After a click the user expects the arrows to move between cards again.
            onClick={({ detail, currentTarget }) => detail > 0 && currentTarget.blur()}
          />
          {name}
        </label>
      ))}
    </div>
  );
}

/** A form that does not navigate on submit. */
export function Form({ onSubmit, ...props }: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(): void }) {
  return (
    <form
      {...props}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
