// The .ts format has no field for ids, or for class names with spaces, so exports store them in comments.
import { InputError } from '../../common/errors.ts';

const COMMENT_PREFIX = '# exemplar: ';
const REMEDY = `Delete the lines that start with "${COMMENT_PREFIX.trim()}".`;

export interface SeriesComment {
  readonly id: string;
  readonly label: string;
  readonly source: string;
}

/** Commas, semicolons and all but ASCII are escaped in text, so that no program finds a new cell or line in it. */
export function formatSeriesComment(cells: readonly (string | number)[]): string {
  const escapeText = (text: string) =>
    text.replace(/[^ -~]|[,;]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `${COMMENT_PREFIX}[${cells.map((cell) => escapeText(JSON.stringify(cell))).join(', ')}]\n`;
}

/** Undefined for any other comment. */
export function readSeriesComment(text: string, line: number): SeriesComment | undefined {
  if (!text.startsWith(COMMENT_PREFIX)) return undefined;
  try {
    const [id, label, source] = JSON.parse(text.slice(COMMENT_PREFIX.length));
    if (id && label && typeof id === 'string' && typeof label === 'string')
      return { id, label, source: String(source) };
  } catch {
    // Reported below.
  }
  throw new InputError(`The comment on line ${line} should give an id and a class. ${REMEDY}`);
}

/** `classTokens` are the classes as the data lines spell them. Throws if those lines no longer match `comments`. */
export function resolveCommentNames(comments: readonly SeriesComment[], classTokens: readonly string[]) {
  const [ids, classes] = [comments.map(({ id }) => id), comments.map(({ label }) => label)];
  const pairs = new Set(classTokens.map((token, item) => `${token}:${classes[item]}`));
  const isOneToOne = pairs.size === new Set(classTokens).size && pairs.size === new Set(classes).size;
  if (ids.length === classTokens.length && new Set(ids).size === ids.length && isOneToOne) return { ids, classes };
  throw new InputError(`Its series are no longer those that its comments name. ${REMEDY}`);
}
