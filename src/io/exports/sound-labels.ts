import { guardFormula } from '../formula-guard.ts';
import { EXPORT_DECIMAL_COUNT, EXPORT_SUFFIXES } from '../readers/recordings/sound-annotations.ts';
import { getPredictionCells } from './columns.ts';
import { type ExportFormat, iterateWithProgress, type SeriesDescription } from './format.ts';
import { encodeClassNames } from './names.ts';
import { createFilePerRecording, getSpanSeconds } from './recordings.ts';

const rejectNonSound = ({ kind }: SeriesDescription) => (kind === 'sound' ? undefined : 'only for sound');

/** Neither program has quotes, but their files are opened in spreadsheets, which do, and may split at commas too. */
function formatUnquotedCell(name: string): string {
  return guardFormula(name.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ').trim() || '_').replace(
    /^(?=")|(?<=[,;])(?=["=+\-@])/g,
    "'",
  );
}

/** Finer than a sample at any rate, and never with an exponent. */
const formatSeconds = (seconds: number) => seconds.toFixed(EXPORT_DECIMAL_COUNT);

const RAVEN_COLUMNS = [
  'Selection',
  'View',
  'Channel',
  'Begin Time (s)',
  'End Time (s)',
  'Low Freq (Hz)',
  'High Freq (Hz)',
  'Annotation',
  'Source',
  'Confidence',
];

export const raven: ExportFormat = {
  id: 'raven',
  name: 'Raven selection tables',
  about: 'A selection table for each sound file, with the class under Annotation.',
  obstacle: rejectNonSound,
  files(job) {
    const { series, outcome } = job;
    const names = encodeClassNames(job, formatUnquotedCell);
    return createFilePerRecording(job, EXPORT_SUFFIXES.raven, function* (items) {
      yield `${RAVEN_COLUMNS.join('\t')}\n`;
      let selectionNumber = 0;
      for (const item of iterateWithProgress(job, items)) {
        const [, source, confidence] = getPredictionCells(outcome, item);
        const bounds = [...getSpanSeconds(job, item).map(formatSeconds), 0, (series.facts?.rate?.[item] as number) / 2];
        yield `${[++selectionNumber, 'Spectrogram 1', 1, ...bounds, names[outcome.classOf[item]], source, confidence].join('\t')}\n`;
      }
    });
  },
};

export const audacity: ExportFormat = {
  id: 'audacity',
  name: 'Audacity labels',
  about: 'A label track for each sound file, for File > Import > Labels.',
  obstacle: rejectNonSound,
  files(job) {
    const { classOf, source } = job.outcome;
    const names = encodeClassNames(job, formatUnquotedCell);
    const hasPredictions = job.items.some((item) => !source[item]);
    if (hasPredictions) job.note('A label track does not tell guesses from your labels.');
    const suffix = hasPredictions ? EXPORT_SUFFIXES.audacityPredictions : EXPORT_SUFFIXES.audacityLabels;
    return createFilePerRecording(job, suffix, function* (items) {
      for (const item of iterateWithProgress(job, items))
        yield `${[...getSpanSeconds(job, item).map(formatSeconds), names[classOf[item]]].join('\t')}\n`;
    });
  },
};
