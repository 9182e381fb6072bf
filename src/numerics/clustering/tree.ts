import { createIndexRange } from '../arrays.ts';

/** A hierarchy of clusters. Every cluster is a run of `order`, so a cut is a set of breaks in it. */
export interface Tree {
  readonly order: Int32Array;
  /** From the root down, the index in `order` where each merge's second cluster starts. */
  readonly breaks: Int32Array;
  /** The height of each of those merges. */
  readonly heights: Float64Array;
}

/** Collects merges in any order that has children before parents. A cluster is identified by its first row. */
export class TreeBuilder {
  private readonly nextRow: Int32Array;
  private readonly lastRow: Int32Array;
  private readonly clusterHeights: Float64Array;
  private readonly merges: { second: number; height: number }[] = [];

  constructor(size: number) {
    this.nextRow = new Int32Array(size).fill(-1);
    this.lastRow = createIndexRange(size);
    this.clusterHeights = new Float64Array(size);
  }

  addMerge(first: number, second: number, height: number): void {
    this.nextRow[this.lastRow[first]] = second;
    this.lastRow[first] = this.lastRow[second];
    // Rounding must not put a parent under its child.
    this.clusterHeights[first] = Math.max(height, this.clusterHeights[first], this.clusterHeights[second]);
    this.merges.push({ second, height: this.clusterHeights[first] });
  }

  buildTree(root: number): Tree {
    const order = new Int32Array(this.nextRow.length);
    const positionByRow = new Int32Array(this.nextRow.length);
    for (let row = root, position = 0; row >= 0; row = this.nextRow[row], position++) {
      order[position] = row;
      positionByRow[row] = position;
    }
    const fromRoot = this.merges.sort((a, b) => a.height - b.height).reverse();
    return {
      order,
      breaks: Int32Array.from(fromRoot, ({ second }) => positionByRow[second]),
      heights: Float64Array.from(fromRoot, ({ height }) => height),
    };
  }
}

/** Each row's cluster, numbered from 0, when the tree is cut into `count`. */
export function cutTree({ order, breaks }: Tree, count: number): Int32Array {
  const starts = new Uint8Array(order.length);
  for (let i = 0; i < count - 1; i++) starts[breaks[i]] = 1;
  const clusterOf = new Int32Array(order.length);
  for (let position = 0, cluster = 0; position < order.length; position++) {
    cluster += starts[position];
    clusterOf[order[position]] = cluster;
  }
  return clusterOf;
}
