import type { Tree } from './tree.ts';

const MIN_LEAF_COUNT = 40;
const MAX_LEAF_COUNT = 400;

/** The top of a tree, laid out for drawing. Leaves are at 0, 1, ... on one axis, and at height 0. */
export interface Dendrogram {
  readonly leaves: number;
  /** Each merge, with the position and height of its two children. */
  readonly links: { height: number; children: [place: number, height: number][] }[];
  readonly clusters: number;
  readonly cutHeight: number;
}

export function layOutDendrogram({ order, breaks, heights }: Tree, clusters: number): Dendrogram {
  const leaves = Math.min(order.length, MAX_LEAF_COUNT, Math.max(MIN_LEAF_COUNT, 3 * clusters));
  const leftToRight = Array.from({ length: leaves - 1 }, (_, merge) => merge).sort((a, b) => breaks[a] - breaks[b]);
  const links: Dendrogram['links'] = [];

  function layOutSubtree(first: number, last: number): [place: number, height: number] {
    if (first === last) return [first, 0];
    const merge = Math.min(...leftToRight.slice(first, last));
    const splitIndex = leftToRight.indexOf(merge);
    const children = [layOutSubtree(first, splitIndex), layOutSubtree(splitIndex + 1, last)];
    links.push({ height: heights[merge], children });
    return [(children[0][0] + children[1][0]) / 2, heights[merge]];
  }
  layOutSubtree(0, leaves - 1);

  const heightBelowCut = heights[clusters - 1] ?? 0;
  return { leaves, links, clusters, cutHeight: (heightBelowCut + (heights[clusters - 2] ?? 1.1 * heightBelowCut)) / 2 };
}
