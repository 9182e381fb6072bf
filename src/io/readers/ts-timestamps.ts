// A .ts file with `@timeStamps true` writes each sample as `(time,value)`.

import type { SeriesMetadata } from '../../data/series/metadata.ts';
import { createNumberColumn } from '../table/number-column.ts';
import { RowList } from '../table/row-list.ts';
import { computeTimeMetadata } from '../table/time-order.ts';
import { parseNumber } from '../text/numbers.ts';
import { parseDate, splitTimestamp } from '../text/times.ts';

const SAMPLE = /\(([^(),]*),([^(),]*)\)/g;

/** `(time,value),(time,value):(…):class` without its times, which may hold colons. */
export function removeTimestamps(line: string): string {
  return line.replace(SAMPLE, '$2');
}

/** `seconds` is NaN for text that is neither a number nor a date with the year first. */
function parseTimestamp(text: string): { seconds: number; dated?: SeriesMetadata['dated'] } {
  const seconds = parseNumber(text, 'point');
  if (seconds !== undefined) return { seconds };
  const stamp = splitTimestamp(text);
  if (!stamp?.date) return { seconds: stamp?.seconds ?? Number.NaN };
  const dayStart = /^\d{4}/.test(stamp.date) ? parseDate(stamp.date, 'ymd') : undefined;
  return { seconds: (dayStart ?? Number.NaN) + stamp.seconds, dated: stamp.zoned ? 'utc' : 'local' };
}

/** The times of a line's first `sampleCount` samples. Undefined unless they ascend, and all channels agree on them. */
export function readTimeFacts(line: string, sampleCount: number): SeriesMetadata | undefined {
  if (sampleCount === 0) return {};
  const channels = line
    .split(/(?<=\))\s*:/)
    .map((channel) => Array.from(channel.matchAll(SAMPLE), ([, text]) => text.trim()).slice(0, sampleCount));
  const texts = channels.find(({ length }) => length === sampleCount);
  if (!texts || channels.some((channel) => channel.some((text, index) => text !== texts[index]))) return undefined;
  const timestamps = texts.map(parseTimestamp);
  const { dated } = timestamps[0];
  const times = Float64Array.from(timestamps, (stamp) => (stamp.dated === dated ? stamp.seconds : Number.NaN));
  if (!times.every((time, index) => Number.isFinite(time) && !(time < times[index - 1]))) return undefined;
  const timeline = { times: createNumberColumn(sampleCount, (index) => times[index]), unit: 1, dated };
  return computeTimeMetadata(timeline, new RowList(sampleCount));
}
