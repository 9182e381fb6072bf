import { hasSubjectOption, pickSubjectOption } from '../../data/series/subjects.ts';
import type { ReadOptions } from '../read-options.ts';
import { resolveColumns } from './columns.ts';
import { resolveDateOrder, resolveDecimal, resolveEncoding, resolveSeparator } from './dialect.ts';
import { resolveHeader, resolveLayout, resolveSkipLines } from './head.ts';
import { isSameName, type Resolution, type Resolver, serializeOptions } from './probe.ts';

/** A sheet or a variable carries over by its name. Its number counts only where no name is known. */
const resolvePart: Resolver = async ({ probe, schema, stored: { part } }, options) => {
  if (part === undefined) return [{}];
  const names = (await probe(options)).parts?.names ?? [];
  const named = names.find((name) => isSameName(name, schema?.part ?? part));
  if (named) return [{ part: isSameName(named, part) ? part : named }];
  return names.length > 0 && /^\d+$/.test(part) && !schema?.part ? [{ part }, {}] : [{}];
};

const resolveAxes: Resolver = ({ stored: { axes } }) => (axes ? [{ axes }, {}] : [{}]);

/** The reader must select the channels itself, since it brings those that it keeps to the fastest one's rate. */
const resolveChannels: Resolver = ({ stored: { channels }, channelNames }) => {
  if (!channels?.length) return [{}];
  const hasDistinctNames = channelNames && new Set(channelNames).size === channelNames.length;
  return [...(hasDistinctNames ? [{ channels: [...channelNames] }] : []), { channels }, {}];
};

const resolveSubjects: Resolver = ({ stored }, options) => [hasSubjectOption(options) ? {} : pickSubjectOption(stored)];

/** Each resolver probes the file with the options of those before it. */
const RESOLVERS = [
  resolveEncoding,
  resolvePart,
  resolveSeparator,
  resolveSkipLines,
  resolveHeader,
  resolveLayout,
  resolveColumns,
  resolveDecimal,
  resolveAxes,
  resolveChannels,
  resolveDateOrder,
  resolveSubjects,
];

/**
 * Yields the option sets to try, best first. Each has `options`, and the stored options that the file does not
 * contradict. Throws an `AmbiguousInputError` if the file is ambiguous.
 */
export async function* generateCandidates(
  resolution: Resolution,
  options: ReadOptions,
  [resolver, ...laterResolvers]: readonly Resolver[] = RESOLVERS,
): AsyncGenerator<ReadOptions> {
  if (!resolver) return yield options;
  const alternatives = new Map((await resolver(resolution, options)).map((entry) => [serializeOptions(entry), entry]));
  for (const alternative of alternatives.values())
    yield* generateCandidates(resolution, { ...alternative, ...options }, laterResolvers);
}
