/** A min-heap of rows by key. The lower row index breaks ties. A row may occur more than once. */
export class Heap {
  private readonly keys: number[] = [];
  private readonly rows: number[] = [];

  get size(): number {
    return this.rows.length;
  }

  get topKey(): number {
    return this.keys[0];
  }

  get topRow(): number {
    return this.rows[0];
  }

  push(row: number, key: number): void {
    let index = this.rows.length;
    for (; index > 0 && !this.isOrderedBefore((index - 1) >> 1, row, key); index = (index - 1) >> 1) {
      this.setEntry(index, this.rows[(index - 1) >> 1], this.keys[(index - 1) >> 1]);
    }
    this.setEntry(index, row, key);
  }

  pop(): number {
    const { keys, rows, topRow } = this;
    const row = rows.pop() as number;
    const key = keys.pop() as number;
    if (rows.length === 0) return topRow;
    let index = 0;
    for (let child = 1; child < rows.length; child = 2 * index + 1) {
      if (child + 1 < rows.length && this.isOrderedBefore(child + 1, rows[child], keys[child])) child++;
      if (!this.isOrderedBefore(child, row, key)) break;
      this.setEntry(index, rows[child], keys[child]);
      index = child;
    }
    this.setEntry(index, row, key);
    return topRow;
  }

  private isOrderedBefore(index: number, row: number, key: number): boolean {
    return this.keys[index] < key || (this.keys[index] === key && this.rows[index] < row);
  }

  private setEntry(index: number, row: number, key: number): void {
    this.rows[index] = row;
    this.keys[index] = key;
  }
}
