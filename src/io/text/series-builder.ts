import { InputError } from '../../common/errors.ts';
import { formatCountWithNoun } from '../../common/text-format.ts';
import { MAX_ABSOLUTE_VALUE, type SeriesSet } from '../../data/series/series-set.ts';
import { GrowableBuffer } from '../growable-buffer.ts';
import { checkLimit } from '../limits.ts';
import { quoteExcerpt } from '../messages.ts';
import { parseNumber, scanNumber } from './numbers.ts';

const POINT = '.'.charCodeAt(0);

/** NaN for a gap. */
export function parseFiniteNumber(text: string, line: number, start = 0, end = text.length): number {
  const scanned = scanNumber(text, start, end, POINT);
  const value = Number.isNaN(scanned) ? parseNumber(text.slice(start, end), 'point') : scanned;
  if (value !== undefined && !(Math.abs(value) > MAX_ABSOLUTE_VALUE)) return value;
  throw new InputError(`On line ${line}, ${quoteExcerpt(text.slice(start, end))} is not a finite number.`);
}

/** Gathers series that are written one a line, each channel as numbers between commas. */
export class SeriesBuilder {
  private readonly buffer = new GrowableBuffer();
  private readonly offsets = [0];
  private channels = 0;

  /**
   * Pads shorter channels with NaN. If `mayBePadded`, drops trailing NaNs that all channels share.
   * Returns the sample count, which may be 0.
   */
  addSeries(texts: readonly string[], line: number, fractionRead: number, mayBePadded = true): number {
    const { buffer } = this;
    checkLimit('channels', texts.length);
    this.channels ||= texts.length;
    if (texts.length !== this.channels)
      throw new InputError(
        `Line ${line} has ${formatCountWithNoun(texts.length, 'channel')}, and the first series has ${this.channels}.`,
      );
    const channelValues = texts.map((text) => {
      const values: number[] = [];
      for (let start = 0, end = 0; end < text.length; start = end + 1) {
        end = text.indexOf(',', start);
        if (end < 0) end = text.length;
        values.push(parseFiniteNumber(text, line, start, end));
      }
      return values;
    });
    const length = Math.max(
      ...channelValues.map((samples) => samples.findLastIndex((value) => !(mayBePadded && Number.isNaN(value))) + 1),
    );
    buffer.reserveCapacity(length * channelValues.length, fractionRead);
    for (const samples of channelValues)
      for (let index = 0; index < length; index++)
        buffer.values[buffer.length++] = index < samples.length ? samples[index] : Number.NaN;
    checkLimit('series', this.offsets.push(buffer.length / channelValues.length) - 1);
    return length;
  }

  finish(): SeriesSet {
    const { channels, offsets, buffer } = this;
    if (channels === 0) throw new InputError('There are no series under a line that reads @data.');
    return {
      ids: offsets.slice(1).map((_, item) => String(item + 1)),
      channels,
      offsets: Uint32Array.from(offsets),
      values: buffer.finish(),
    };
  }
}
