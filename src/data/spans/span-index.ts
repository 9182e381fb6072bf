import { formatSpanId, getItemSpan, type ItemGeometry, type Span } from './span.ts';

/** The first index in `sorted` for which `isBefore` is false. */
export function findPartitionPoint<Entry>(sorted: readonly Entry[], isBefore: (entry: Entry) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

interface RecordingItems {
  /** Sorted by start, then by index. */
  readonly items: number[];
  readonly maxLength: number;
  itemByAnchor?: Map<number | undefined, number>;
}

/**
 * Numbers spans for one segmentation. An item's span has the item's index as its key. Every other span that is looked
 * up gets the next key after the items, so labels from other segmentations and from files keep their own state.
 */
export class SpanIndex {
  readonly itemCount: number;
  private readonly series: ItemGeometry;
  private readonly otherSpans: Span[] = [];
  private readonly otherKeyById = new Map<string, number>();
  private uncutItemById?: Map<string, number>;
  private itemsByRecording?: Map<string, RecordingItems>;

  constructor(series: ItemGeometry) {
    this.series = series;
    this.itemCount = series.ids.length;
  }

  get keyCount(): number {
    return this.itemCount + this.otherSpans.length;
  }

  getSpan(key: number): Span {
    if (key >= this.itemCount) return this.otherSpans[key - this.itemCount];
    const span = getItemSpan(this.series, key);
    const copy = this.series.facts?.recording?.[key] === undefined ? 0 : this.listExactItems(span).indexOf(key);
    return copy > 0 ? { ...span, copy } : span;
  }

  /** By key: each item's id, and then `file:start-end` for each other span. */
  listIds(): string[] {
    return [...this.series.ids, ...this.otherKeyById.keys()];
  }

  /** The item with the same bounds, or else the same anchor. */
  findItem(span: Span): number | undefined {
    const exactItem = this.listExactItems(span)[span.copy ?? 0];
    const recordingItems = this.getItemsByRecording().get(span.recording);
    if (exactItem !== undefined || span.anchor === undefined || !recordingItems) return exactItem;
    const anchors = this.series.facts?.anchor;
    recordingItems.itemByAnchor ??= new Map(recordingItems.items.toReversed().map((item) => [anchors?.[item], item]));
    return span.copy ? undefined : recordingItems.itemByAnchor.get(span.anchor);
  }

  getOrCreateKey(span: Span): number {
    return (
      this.findItem(span) ??
      this.otherKeyById.getOrInsertComputed(formatSpanId(span), () => this.itemCount + this.otherSpans.push(span) - 1)
    );
  }

  /** The items that share a sample with `span`. */
  listOverlappingItems({ recording, start, end }: Span): number[] {
    const uncutItem = this.findUncutItem(recording);
    if (uncutItem !== undefined) return start < getItemSpan(this.series, uncutItem).end ? [uncutItem] : [];
    const { items = [], maxLength = 0 } = this.getItemsByRecording().get(recording) ?? {};
    const first = findPartitionPoint(items, (item) => this.getStart(item) + maxLength <= start);
    const last = findPartitionPoint(items, (item) => this.getStart(item) < end);
    return items.slice(first, last).filter((item) => this.getEnd(item) > start);
  }

  findItemAtMiddle({ recording, start, end }: Span): number | undefined {
    const middle = Math.floor((start + end) / 2);
    return this.listOverlappingItems({ recording, start: middle, end: middle + 1 })[0];
  }

  private getStart(item: number): number {
    return Math.max(0, this.series.facts?.start?.[item] ?? 0);
  }

  private getEnd(item: number): number {
    return this.series.facts?.end?.[item] ?? 0;
  }

  private listExactItems({ recording, start, end }: Span): number[] {
    const uncutItem = this.findUncutItem(recording);
    if (uncutItem !== undefined)
      return start === 0 && end === getItemSpan(this.series, uncutItem).end ? [uncutItem] : [];
    const items = this.getItemsByRecording().get(recording)?.items ?? [];
    const exactItems: number[] = [];
    let index = findPartitionPoint(items, (item) => this.getStart(item) < start);
    for (; index < items.length && this.getStart(items[index]) === start; index++)
      if (this.getEnd(items[index]) === end) exactItems.push(items[index]);
    return exactItems;
  }

  private findUncutItem(id: string): number | undefined {
    if (!this.uncutItemById) {
      const { ids, facts } = this.series;
      this.uncutItemById = new Map();
      for (let item = 0; item < ids.length; item++)
        if (facts?.recording?.[item] === undefined) this.uncutItemById.set(ids[item], item);
    }
    return this.uncutItemById.get(id);
  }

  private getItemsByRecording(): Map<string, RecordingItems> {
    if (this.itemsByRecording) return this.itemsByRecording;
    const recordings = this.series.facts?.recording ?? [];
    this.itemsByRecording = new Map();
    for (const [recording, items] of Map.groupBy(recordings.keys(), (item) => recordings[item])) {
      if (recording === undefined) continue;
      items.sort((a, b) => this.getStart(a) - this.getStart(b) || a - b);
      const maxLength = items.reduce((max, item) => Math.max(max, this.getEnd(item) - this.getStart(item)), 0);
      this.itemsByRecording.set(recording, { items, maxLength });
    }
    return this.itemsByRecording;
  }
}
