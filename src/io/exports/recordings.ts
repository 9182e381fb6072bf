import type { ExportFile, ExportJob } from './format.ts';
import { createNameDeduplicator, listChanges, sanitizePath } from './names.ts';

/** Each recording's items by their start. A series that was not cut is a recording of its own. */
export function groupByRecording({ series }: ExportJob, items: Iterable<number>): Map<string, number[]> {
  const { recording, start, anchor } = series.facts ?? {};
  const itemsByRecording = new Map<string, number[]>();
  for (const item of items) {
    const id = recording?.[item] ?? series.ids[item];
    itemsByRecording.get(id)?.push(item) ?? itemsByRecording.set(id, [item]);
  }
  const getPosition = (item: number) => anchor?.[item] ?? start?.[item] ?? 0;
  for (const recordingItems of itemsByRecording.values())
    recordingItems.sort((a, b) => getPosition(a) - getPosition(b));
  return itemsByRecording;
}

/** An item's start and end, in seconds from the start of its recording. */
export function getSpanSeconds({ series: { facts, offsets } }: ExportJob, item: number): [start: number, end: number] {
  const rate = facts?.rate?.[item] as number;
  const end = facts?.end?.[item] ?? offsets[item + 1] - offsets[item];
  return [Math.max(0, facts?.start?.[item] ?? 0) / rate, end / rate];
}

/** Creates a file per recording, at its path, so that each unpacks beside its recording in their directory. */
export function createFilePerRecording(
  job: ExportJob,
  suffix: string,
  generateParts: (items: number[]) => Iterable<string | Uint8Array>,
): ExportFile[] {
  const getUniqueName = createNameDeduplicator();
  const renamed: [string, string][] = [];
  const files = Array.from(groupByRecording(job, job.items), ([recording, items]) => {
    const stem = recording.replace(/\.[a-z]\w{1,6}$/i, '');
    const path = getUniqueName(sanitizePath(stem)) + suffix;
    if (path !== stem + suffix) renamed.push([recording, path]);
    return { path, parts: () => generateParts(items) };
  });
  if (renamed.length) job.note(`Not every recording’s name can be a file’s, so it has ${listChanges(renamed)}.`);
  return files;
}
