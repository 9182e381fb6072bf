// Detects a column's role from its header. Letter case, punctuation and a unit in brackets are ignored.

function normalizeHeader(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/(?<=.)[([].*/, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}#]+/gu, ' ')
    .trim();
}

function createHeaderMatcher(pattern: RegExp): (name: string) => boolean {
  return (name) => pattern.test(normalizeHeader(name));
}

export const isIdHeader = createHeaderMatcher(/^i ?ds?$/);

export const isSeriesHeader = createHeaderMatcher(/^(i ?ds?|[tsu]id|series( id)?|unique id)$/);

/** Such a column may or may not be unique per row, but it is never a sample. */
export const isNameHeader = createHeaderMatcher(
  /(^| )(id|name|file|filename|path)$|^(identifier|uuid|key|series|item|record|subject|patient|trial|[tsu]id|serial|run|instance|participant)$/,
);

export const isIndexHeader = createHeaderMatcher(/^(unnamed 0( \d+)?|index|idx|row|row ?names?|no|nr|#)$/);

export const isLabelHeader = createHeaderMatcher(/^(label|class)$/);

export const isClassHeader = createHeaderMatcher(
  /(^| )(labels?|class|classes|target|category|species|diagnosis|annotation)( ?(id|name|val|value))?$/,
);

/** `t0` and `time_12` are samples, so a name that ends in a digit is not a time. */
export const isTimeHeader = createHeaderMatcher(
  /(^| )(time|timestamps?|date|datetime)( \D*)?$|^(t|ts|elapsed|epoch)( [mnuμ]?s| sec| min)?$|^(secs?|seconds?|ms|millis|milliseconds|micros|time ?(stamp|point|step)|unix ?time|utc|zeit|uhrzeit|datum|temps|tiempo|fecha|x (axis|value))$|(^| )elapsed$/,
);

/** A count of samples, which stands in for time. */
export const isCounterHeader = createHeaderMatcher(
  /^(logging )?(samples?|frame|step|tick|sequence)( ?(#|no|nr|number|index|idx))?$/,
);

/** The parts of a date that has a column for each, from the year down. */
export const DATE_PART_MATCHERS = [
  /^(year|yr|yyyy)$/,
  /^(month|mo)$/,
  /^(day|dd)$/,
  /^(hour|hr|hh)$/,
  /^(minute|min)$/,
  /^(second|sec|ss)$/,
].map(createHeaderMatcher);

export const isChannelHeader = createHeaderMatcher(
  /^(channel|variable|dim|dimension|axis|lead|kind|measurement|parameter)( (id|name))?$/,
);

/** Splits `Time (ms)` or `ECG [mV]` into the name and the unit. */
export function splitNameAndUnit(header: string): { name: string; unit?: string } {
  const [, name, unit] = /^(.*\S)\s*[([]([^()[\]]+)[)\]]$/.exec(header.slice(0, 200)) ?? [];
  return name ? { name, unit } : { name: header };
}

export function isRoleHeader(name: string): boolean {
  return isIdHeader(name) || isNameHeader(name) || isClassHeader(name) || isTimeHeader(name);
}
