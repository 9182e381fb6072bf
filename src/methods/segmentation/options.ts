import { InputError } from '../../common/errors.ts';

export const SEGMENTATION_MODES = ['windows', 'events', 'annotations', 'beats'] as const;
export type SegmentationMode = (typeof SEGMENTATION_MODES)[number];

/** How recordings become items. Without `cut` or `window`, each recording is one item. */
export interface SegmentationOptions {
  cut?: SegmentationMode;
  /** Samples, such as `256`, or time, such as `2s`, `500ms`, `5min`, `1h` or `7d`. */
  window?: string | number;
  /** The distance between window starts: samples, time, or a percentage of the window such as `50%`. */
  step?: string | number;
  /** The amplitude that an event must reach, as a multiple of the noise amplitude. */
  threshold?: number;
}

const SECONDS_PER_UNIT: Record<string, number> = { ms: 1e-3, s: 1, sec: 1, min: 60, h: 3600, d: 86_400 };

export function getSegmentationMode({ cut, window, step }: SegmentationOptions): SegmentationMode | undefined {
  return cut ?? ((window ?? step) === undefined ? undefined : 'windows');
}

/** `heartbeats`, `windows of 2s`. Undefined if recordings are not segmented. */
export function describeSegmentation(options: SegmentationOptions): string | undefined {
  const { window, step } = options;
  const formatLength = (lengthOption: string | number) =>
    /^\d+$/.test(String(lengthOption)) ? `${lengthOption} samples` : lengthOption;
  const mode = getSegmentationMode(options);
  const nounByMode = { windows: 'windows', events: 'events', annotations: 'annotated stretches', beats: 'heartbeats' };
  return (
    mode &&
    `${nounByMode[mode]}${window ? ` of ${formatLength(window)}` : ''}${step ? ` at steps of ${formatLength(step)}` : ''}`
  );
}

/** Converts `lengthOption` to samples at `rate`. A percentage is relative to `windowLength`. */
export function parseSampleCount(
  lengthOption: string | number,
  flag: string,
  rate?: number,
  windowLength?: number,
): number {
  const [, digits, unit] = /^(\d*[.,]?\d+)\s*([a-z%]*)$/.exec(String(lengthOption).trim().toLowerCase()) ?? [];
  const amount = Number(digits?.replace(',', '.'));
  const isTime = Object.hasOwn(SECONDS_PER_UNIT, unit);
  if (isTime && !rate)
    throw new InputError(
      `"${lengthOption}" (${flag}) needs the sampling rate, and the file does not give it. Say what it is (--rate), or count samples.`,
    );
  const samples = isTime
    ? Math.round(amount * SECONDS_PER_UNIT[unit] * (rate as number))
    : unit === '%'
      ? Math.round((amount * (windowLength ?? Number.NaN)) / 100)
      : unit
        ? Number.NaN
        : amount;
  if (Number.isSafeInteger(samples) && samples >= 1) return samples;
  throw new InputError(
    samples === 0
      ? `"${lengthOption}" (${flag}) is shorter than one sample.`
      : `"${lengthOption}" (${flag}) is not a length. Give samples, such as 256, or time, such as 2s, 500ms, 5min or 1h.`,
  );
}
