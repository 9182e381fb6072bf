// Parses Raven selection tables and Audacity label tracks.
import { InputError } from '../../../common/errors.ts';
import { unguardFormula } from '../../formula-guard.ts';
import { quoteExcerpt } from '../../messages.ts';
import { type ByteSource, readByteRange, type SoundAnnotation } from '../../source.ts';
import { checkDecodedText, decodeText, readTextLines } from '../../text/decode.ts';

/** Neither Raven nor Audacity gives a file one of these suffixes, so an export never replaces the user's own. */
export const EXPORT_SUFFIXES = {
  raven: '.exemplar.selections.txt',
  audacityLabels: '.exemplar.labels.txt',
  audacityPredictions: '.exemplar-predicted.labels.txt',
};
/** Audacity writes six decimals, so these identify an export under any file name. */
export const EXPORT_DECIMAL_COUNT = 9;

export interface AnnotationRow extends SoundAnnotation {
  /** The sound that the row belongs to, if the table names it. */
  readonly soundPath?: string;
}

export interface AnnotationFile {
  readonly rows: readonly AnnotationRow[];
  /** Whether Exemplar wrote it. */
  readonly isExport: boolean;
  /** How to make its predictions count as classes. */
  readonly predictionRemedy: string;
}

type Line = readonly [text: string, lineNumber: number];

const HEAD_BYTE_COUNT = 4096;
const RAVEN_HEADER = /^(?=.*begin time \(s\))(?=.*end time \(s\)).*\t/i;
const AUDACITY_ROW = /^-?\d+([.,]\d+)?\t-?\d+([.,]\d+)?(\t[^\t]*)?$/;
const EXPORTED_AUDACITY_ROW = new RegExp(`^(\\d+\\.\\d{${EXPORT_DECIMAL_COUNT}}\\t){2}`);
const RAVEN_CLASS_COLUMNS = [
  'annotation',
  'label',
  'class',
  'species',
  'common name',
  'species code',
  'call type',
  'type',
  'tags',
];
/** Columns that Raven fills in itself, or that hold no class. Measurements have a unit in parentheses. */
const RAVEN_OTHER_COLUMN = /^(selection|view|channel|source|confidence|score|notes?|comments?)$|^(begin|end) |\)$/;

function parseSeconds(text: string | undefined, lineNumber: number): number {
  const seconds = text?.trim() ? Number(text.replace(',', '.')) : Number.NaN;
  if (Number.isFinite(seconds)) return seconds;
  throw new InputError(`On line ${lineNumber}, ${quoteExcerpt(text ?? '')} is not a time in seconds.`);
}

function parseSpan(startText: string | undefined, endText: string | undefined, lineNumber: number) {
  const [startSeconds, endSeconds] = [startText, endText].map((text) => parseSeconds(text, lineNumber));
  if (endSeconds >= startSeconds) return { startSeconds, endSeconds };
  throw new InputError(`On line ${lineNumber}, the end (${endSeconds} s) is before the start (${startSeconds} s).`);
}

const parseText = (cell = '', lineNumber: number) => checkDecodedText(unguardFormula(cell.trim()), lineNumber);

function findClassColumn(columns: readonly string[], rows: readonly string[][]): number {
  const hasCells = (index: number) => index >= 0 && rows.some((cells) => cells[index]?.trim());
  const knownIndex = RAVEN_CLASS_COLUMNS.map((name) => columns.indexOf(name)).find(hasCells);
  if (knownIndex !== undefined) return knownIndex;
  const textColumns = columns.filter(
    (name, index) => !RAVEN_OTHER_COLUMN.test(name) && rows.some((cells) => Number.isNaN(Number(cells[index] ?? ''))),
  );
  if (textColumns.length <= 1) return columns.indexOf(textColumns[0]);
  throw new InputError(
    `Any of the columns ${textColumns.map(quoteExcerpt).join(', ')} could hold the class. Rename the one that does to "Annotation".`,
  );
}

function parseRaven([[header], ...lines]: readonly Line[]): AnnotationFile {
  const splitCells = (text: string) => text.split('\t').map((cell) => cell.replace(/^"(.*)"$/, '$1'));
  const columns = splitCells(header).map((name) => name.trim().toLowerCase());
  const table = lines.map(([text]) => splitCells(text));
  const classIndex = findClassColumn(columns, table);
  const hasConfidence = columns.includes('confidence');
  const isExport = hasConfidence && columns.includes('source');
  // BirdNET writes its detections as selection tables.
  const isDetectorOutput = hasConfidence && !isExport && columns.includes('species code');
  const rows = table.map((cells, rowIndex): AnnotationRow => {
    const [, lineNumber] = lines[rowIndex];
    const getCell = (name: string): string | undefined => cells[columns.indexOf(name)];
    const span = parseSpan(getCell('begin time (s)'), getCell('end time (s)'), lineNumber);
    // In a table of several sounds, times count from the start of the first one.
    const offsetText = getCell('file offset (s)');
    const startSeconds = offsetText ? parseSeconds(offsetText, lineNumber) : span.startSeconds;
    return {
      startSeconds,
      endSeconds: span.endSeconds + (startSeconds - span.startSeconds),
      text: parseText(cells[classIndex], lineNumber),
      isPrediction: isDetectorOutput || getCell('source')?.trim().toLowerCase() === 'model',
      soundPath: getCell('begin path') || getCell('begin file'),
    };
  });
  if (!columns.includes('file offset (s)') && new Set(rows.map(({ soundPath }) => soundPath)).size > 1)
    throw new InputError(
      'It covers several sounds, but has no column "File Offset (s)". Add that measurement in Raven.',
    );
  const predictionRemedy = isDetectorOutput ? 'delete the column Confidence' : 'change their Source to "person"';
  return { rows, isExport, predictionRemedy };
}

function parseAudacity(lines: readonly Line[], fileName: string): AnnotationFile {
  const hasSuffix = (suffix: string) => fileName.toLowerCase().endsWith(suffix);
  const isExport =
    hasSuffix(EXPORT_SUFFIXES.audacityPredictions) || lines.some(([text]) => EXPORTED_AUDACITY_ROW.test(text));
  // A label track has no column for the source, so only the file name can rule out predictions.
  const isPrediction = isExport && !hasSuffix(EXPORT_SUFFIXES.audacityLabels);
  const rows = lines
    // A line that starts with a backslash holds the frequency range of the label above it.
    .filter(([text]) => !text.startsWith('\\'))
    .map(([text, lineNumber]) => {
      const [startText, endText, label] = text.split('\t');
      return { ...parseSpan(startText, endText, lineNumber), text: parseText(label, lineNumber), isPrediction };
    });
  return { rows, isExport, predictionRemedy: `end the file name with "${EXPORT_SUFFIXES.audacityLabels}"` };
}

/** Returns undefined unless `file` is a Raven selection table or an Audacity label track. */
export function readAnnotationFile(file: ByteSource, encoding?: string): AnnotationFile | undefined {
  const head = decodeText(readByteRange(file, 0, HEAD_BYTE_COUNT), encoding);
  const [firstLine] = head.trimStart().split(/[\r\n]/, 1);
  const readLines = () => [...readTextLines(file, encoding, () => {})];
  if (RAVEN_HEADER.test(firstLine)) return parseRaven(readLines());
  return AUDACITY_ROW.test(firstLine) ? parseAudacity(readLines(), file.name) : undefined;
}
