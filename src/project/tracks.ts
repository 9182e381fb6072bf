import type { StoredEntry } from './stored-log.ts';

/** One question about the data, with its own classes, labels, batches, audits and undo history. */
export interface Track {
  /** Undefined for the first track, which every project has. */
  readonly id?: string;
  readonly name: string;
}

const FIRST_TRACK_NAME = 'Labels';
const MAX_TRACK_COUNT = 50;

/** A `track` entry creates its track, or renames it. */
export function listTracks(log: readonly StoredEntry[]): Track[] {
  const nameById = new Map<string | undefined, string>([[undefined, FIRST_TRACK_NAME]]);
  for (const entry of log) if (entry.kind === 'track') nameById.set(entry.track, entry.name);
  return Array.from(nameById, ([id, name]) => ({ id, name }));
}

/** Why a track cannot have `name` beside `otherTracks`, if it cannot. */
export function findTrackNameProblem(name: string, otherTracks: readonly Track[]): string | undefined {
  if (name === '') return 'A track needs a name.';
  if (otherTracks.some((track) => track.name === name)) return `There is a track “${name}” already.`;
  return otherTracks.length >= MAX_TRACK_COUNT ? `A project can have ${MAX_TRACK_COUNT} tracks at most.` : undefined;
}
