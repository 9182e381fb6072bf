import type { Span } from './span.ts';
import type { SpanIndex } from './span-index.ts';

/** A span with a class. Of two equal covers, the one with the greater `order` wins. */
export interface Cover {
  readonly span: Span;
  readonly classKey: number | string;
  readonly order: number;
  /** Whether the user gave this label individually. It may then correct a part of an earlier one. */
  readonly isPersonal?: boolean;
}

/** How many samples of `target` lie in at least one of `spans`. */
function countCoveredSamples(target: Span, spans: readonly Span[]): number {
  let [count, coveredEnd] = [0, target.start];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const end = Math.min(span.end, target.end);
    count += Math.max(0, end - Math.max(span.start, coveredEnd));
    coveredEnd = Math.max(coveredEnd, end);
  }
  return count;
}

/** Windows that merely overlap do not correct each other, so a personal label gives way only to one within it. */
function isCorrection(cover: Cover, earlier: Cover): boolean {
  if (!cover.isPersonal || cover.order <= earlier.order || cover.classKey === earlier.classKey) return false;
  return !earlier.isPersonal || (cover.span.start >= earlier.span.start && cover.span.end <= earlier.span.end);
}

/** The parts of `cover` that none of `others` corrects. */
function subtractCorrections(cover: Cover, others: readonly Cover[]): Span[] {
  let parts = [cover.span];
  for (const { span } of others.filter((other) => isCorrection(other, cover)))
    parts = parts
      .flatMap((part) => [
        { ...part, end: Math.min(part.end, span.start) },
        { ...part, start: Math.max(part.start, span.end) },
      ])
      .filter(({ start, end }) => start < end);
  return parts;
}

/**
 * Finds the items of which one class covers more than half, and returns the latest cover of that class for each.
 * Where several classes do, the one that covers most wins.
 */
export function findCoveredItems<ItemCover extends Cover>(
  spanIndex: SpanIndex,
  covers: readonly ItemCover[],
): Map<number, ItemCover> {
  const coversByItem = new Map<number, ItemCover[]>();
  for (const cover of covers)
    for (const item of spanIndex.listOverlappingItems(cover.span)) coversByItem.getOrInsert(item, []).push(cover);
  const winners = new Map<number, ItemCover>();
  for (const [item, itemCovers] of coversByItem) {
    const target = spanIndex.getSpan(item);
    const personalCovers = itemCovers.filter(({ isPersonal }) => isPersonal);
    const candidates = Array.from(Map.groupBy(itemCovers, ({ classKey }) => classKey).values(), (classCovers) => ({
      sampleCount: countCoveredSamples(
        target,
        classCovers.flatMap((cover) => subtractCorrections(cover, personalCovers)),
      ),
      latest: classCovers.reduce((latest, cover) => (cover.order > latest.order ? cover : latest)),
    }));
    const [best] = candidates.sort((a, b) => b.sampleCount - a.sampleCount || b.latest.order - a.latest.order);
    if (2 * best.sampleCount > target.end - target.start) winners.set(item, best.latest);
  }
  return winners;
}
