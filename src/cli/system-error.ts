import { getSystemErrorMessage } from 'node:util';
import { getErrorMessage } from '../common/errors.ts';

/** `no space left on device (ENOSPC)`. Node's own message may name a temporary file. */
export function describeSystemError(error: unknown): string {
  const { errno = 0, code } = error as NodeJS.ErrnoException;
  return errno < 0 ? `${getSystemErrorMessage(errno)} (${code})` : getErrorMessage(error);
}
