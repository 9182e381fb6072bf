import { findOnPath } from './on-path.ts';

/** `FIREFOX` if set, else `firefox-esr`. Ubuntu's `firefox` is a snap, which cannot access the tests' directories. */
export function findFirefox(): string | undefined {
  return process.env.FIREFOX ?? findOnPath(['firefox-esr']);
}
