import type { CitationId } from './citations.ts';
import { InputError } from './errors.ts';

interface NameAndDescription {
  readonly name: string;
  /** A one-line description for non-specialists. */
  readonly about: string;
}

export interface NumberSetting extends NameAndDescription {
  readonly kind: 'number' | 'integer';
  /** `undefined` leaves the value to be derived from the data. */
  readonly default: number | undefined;
  readonly min: number;
  readonly max: number;
}

export interface ChoiceSetting extends NameAndDescription {
  readonly kind: 'choice';
  readonly default: string;
  readonly options: readonly string[];
}

export type Setting = NumberSetting | ChoiceSetting;
export type Schema = Readonly<Record<string, Setting>>;

/** Unvalidated user settings: keys may be missing, and numbers may be strings. */
export type RawSettings = Readonly<Record<string, string | number | undefined>>;

export type ResolvedSettings<S extends Schema> = {
  readonly [Key in keyof S]: S[Key] extends ChoiceSetting
    ? S[Key]['options'][number]
    : S[Key] extends NumberSetting
      ? number | S[Key]['default']
      : string | number | undefined;
};

/** The descriptor of a representation, distance, selector or model. Menus, forms and flags are derived from it. */
export interface Method<S extends Schema = Schema> extends NameAndDescription {
  readonly id: string;
  readonly settings: S;
  /** The publications that a report cites for this method. */
  readonly cites?: readonly CitationId[];
  readonly onlyFor?: 'series' | 'feature tables';
  /** The method averages series or relies on their geometry, so it requires a distance with `hasMeans`. */
  readonly needsMeans?: boolean;
  /** The method searches only labeled rows, selected rows or a sample, so a large pool is never fully loaded. */
  readonly searchesSubsetOnly?: boolean;
}

export function findMethod<M extends { id: string }>(family: string, methods: readonly M[], id: string): M {
  const method = methods.find((candidate) => candidate.id === id.toLowerCase());
  if (method) return method;
  throw new InputError(`There is no ${family} "${id}". Choose from: ${methods.map((m) => m.id).join(', ')}.`);
}

function readSetting(key: string, setting: Setting, rawValue: string | number): string | number {
  if (setting.kind === 'choice') {
    const choice = String(rawValue).toLowerCase();
    if (setting.options.includes(choice)) return choice;
    throw new InputError(`The setting ${key} must be one of ${setting.options.join(', ')}, not "${rawValue}".`);
  }
  const value = String(rawValue).trim() === '' ? Number.NaN : Number(rawValue);
  const isInteger = setting.kind === 'integer';
  if (value >= setting.min && value <= setting.max && (!isInteger || Number.isInteger(value))) return value;
  const range = setting.max === Infinity ? `of at least ${setting.min}` : `from ${setting.min} to ${setting.max}`;
  throw new InputError(`The setting ${key} must be a ${isInteger ? 'whole ' : ''}number ${range}, not "${rawValue}".`);
}

/** Checks the settings that belong to this method, and fills in its defaults. */
export function resolveSettings<S extends Schema>(method: Method<S>, rawSettings: RawSettings): ResolvedSettings<S> {
  const entries = Object.entries(method.settings).map(([key, setting]) => {
    const value = rawSettings[key];
    return [key, value === undefined ? setting.default : readSetting(key, setting, value)];
  });
  return Object.fromEntries(entries);
}

/** Throws for a key that none of `methods` declares. A misspelt setting would otherwise be silently ignored. */
export function rejectUnknownSettings(methods: readonly Method[], rawSettings: RawSettings): void {
  const validKeys = [...new Set(methods.flatMap((method) => Object.keys(method.settings)))];
  const unknownKey = Object.keys(rawSettings).find((key) => rawSettings[key] !== undefined && !validKeys.includes(key));
  if (unknownKey === undefined) return;
  const hint = validKeys.length
    ? `They have: ${validKeys.join(', ')}.`
    : 'Auto has none, so name the method that has it.';
  throw new InputError(`The chosen methods have no setting "${unknownKey}". ${hint}`);
}
