import { formatInstant, getSampleTime, type SeriesMetadata } from '../../data/series/metadata.ts';

/** `0.25 s`, `12:05.5` or `3:20:00`. */
export function formatElapsed(seconds: number): string {
  if (seconds < 60) return `${Number(seconds.toPrecision(6))} s`;
  const rounded = Math.round(seconds * 1000) / 1000;
  const padToTwoDigits = (value: number) => (value < 10 ? `0${value}` : `${value}`);
  const secondsText = padToTwoDigits(Number((rounded % 60).toFixed(3)));
  const minutes = Math.floor(rounded / 60);
  return minutes < 60
    ? `${minutes}:${secondsText}`
    : `${Math.floor(minutes / 60)}:${padToTwoDigits(minutes % 60)}:${secondsText}`;
}

/** Formats a sample's time in the file's time base. The date is omitted if `durationSeconds` is in (0, one day]. */
export function formatSampleTime(metadata: SeriesMetadata, sample: number, durationSeconds = 0): string {
  const time = getSampleTime(metadata, Math.round(sample));
  if (time === undefined) return `${Math.round(sample)}`;
  if (!metadata.dated)
    return formatElapsed(metadata.times ? time : (metadata.time ?? 0) + sample / (metadata.rate ?? 1));
  const text = formatInstant(time, 'local').replace('T', ' ');
  return durationSeconds === 0
    ? `${text}${metadata.dated === 'utc' ? ' UTC' : ''}`
    : durationSeconds > 86_400
      ? text.slice(0, 16)
      : text.slice(11);
}
