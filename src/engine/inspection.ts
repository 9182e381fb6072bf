import { ignoreProgress, type Progress, scaleProgress } from '../common/parallel.ts';
import { type Label, SOURCES } from '../data/label.ts';
import { findNearestGroup, sortByOutlierScore } from '../methods/review/groups.ts';
import { layOutMap } from '../methods/review/map.ts';
import { findSuspects, type Suspect } from '../methods/review/suspects.ts';
import { findIndices } from '../numerics/arrays.ts';
import type { Engine, Options } from './engine.ts';
import { resolveLabels } from './labeling.ts';

/** Returns 2D coordinates for each series, with similar series near each other. */
export async function mapOf(
  engine: Engine,
  options: Options = {},
  totalProgress = ignoreProgress,
): Promise<Float32Array> {
  const { space, progress } = await engine.getSpace(options, engine.series.ids.length / 15_000, totalProgress);
  return layOutMap(space, progress);
}

/** Returns `item`, followed by its `count` nearest neighbors. */
export async function similarTo(
  engine: Engine,
  { item, count = 100, ...options }: Options & { item: number; count?: number },
  progress: Progress = ignoreProgress,
): Promise<number[]> {
  const { space } = await engine.getSpace(options, 0, progress);
  const { columns } = await space.findNearest({
    queries: Int32Array.of(item),
    references: space.allRows,
    k: count,
    skip: 'self',
  });
  return [item, ...columns.filter((other) => other >= 0)];
}

/** The labels that the others contradict, the most doubtful first. Labels that were given to a group take no part. */
export async function suspectsOf(
  engine: Engine,
  options: Options & { labels: readonly Label[] },
  totalProgress: Progress = ignoreProgress,
): Promise<(Omit<Suspect, 'rival'> & { rival: string })[]> {
  const individualLabels = options.labels.filter(({ source }) => source !== 'group');
  const { classes, labeled, classOf } = resolveLabels(engine, individualLabels);
  const { space, progress } = await engine.getSpace(options, 1, totalProgress);
  const suspects = await findSuspects(space, labeled, classOf, progress);
  return suspects.map((suspect) => ({ ...suspect, rival: classes[suspect.rival] }));
}

/** Some series, or those that one stands for: the ones nearer to it than to any of the `picks` or to a label. */
export type GroupChoice =
  { readonly items: Int32Array } | { readonly around: number; readonly picks: readonly number[] };

/** Returns the group's series that have no individual label, the least typical first. */
export async function findGroupMembers(
  engine: Engine,
  choice: GroupChoice,
  options: Options & { labels: readonly Label[] },
  totalProgress: Progress = ignoreProgress,
): Promise<Int32Array> {
  const { source } = resolveLabels(engine, options.labels);
  const hasIndividualLabel = (item: number) => source[item] > 0 && SOURCES[source[item]] !== 'group';
  const { space, progress } = await engine.getSpace(options, 0.5, totalProgress);
  const listCompetingCenters = (picks: ReadonlySet<number>) =>
    findIndices(space.size, (item) => hasIndividualLabel(item) || picks.has(item));
  const members =
    'items' in choice
      ? choice.items
      : await findNearestGroup(
          space,
          choice.around,
          listCompetingCenters(new Set(choice.picks)),
          scaleProgress(progress, 0, 0.7),
        );
  return sortByOutlierScore(
    space,
    members.filter((item) => !hasIndividualLabel(item)),
    scaleProgress(progress, 0.7, 1),
  );
}
