// Sidecars are the files of an import that describe its signals and hold none.
import { InputError } from '../../common/errors.ts';
import { quoteExcerpt } from '../messages.ts';
import { type AnnotationFile, EXPORT_SUFFIXES, readAnnotationFile } from '../readers/recordings/sound-annotations.ts';
import {
  type ByteSource,
  getBaseName,
  isSoundFile,
  readByteRange,
  removeExtension,
  SOUND_EXTENSIONS,
  type SoundAnnotation,
} from '../source.ts';
import { decodeText } from '../text/decode.ts';
import { createPathFinder } from './file-metadata.ts';
import type { SkippedFile } from './pool.ts';

export interface SidecarContext {
  readonly encoding?: string;
  readonly skipped: SkippedFile[];
  readonly fileNotes: { file: string; notes: string[] }[];
}

/** Looked for on disk beside a sound that was given without its directory. */
const DEFAULT_SUFFIXES = ['.Table.1.selections.txt', '.txt', '.labels.txt', ...Object.values(EXPORT_SUFFIXES)];
/** What follows the sound's name. It has no leading digit, so that `a.2.txt` is never matched with `a.wav`. */
const NAME_SUFFIX = /(\.table\.\d+|\.\D[^.]*|[ _-](labels?|label track|annotations?|selections?|raven|audacity))$/i;
/** Audacity's default file names. */
const GENERIC_NAME = /^label(s| track)?( \d+)?\.txt$/i;
/** The headers of `counts`, and of the CSV of items that were cut from recordings. */
const RESULT_HEADER = /^(file,)?label,count,labeled,guessed\b|^id,label,source,confidence,file,start,end\b/;

const isCsv = ({ name }: ByteSource) => /\.csv$/i.test(name);
const getDirectory = (path: string) => path.slice(0, -getBaseName(path).length);

/** Returns the start of a CSV without quotes and with commas, however a spreadsheet has saved it. */
function readCsvHead(file: ByteSource): string {
  return decodeText(readByteRange(file, 0, 2048))
    .replace(/[;\t]/g, ',')
    .replaceAll('"', '');
}

/** Returns the first id of an exported table with a sample a row, or undefined for any other file. */
export function getExportedRecordingId(file: ByteSource): string | undefined {
  return /^id,(?:.*,)?label,source,confidence,(?:time|sample),.*\r?\n([^,]*)/.exec(readCsvHead(file))?.[1];
}

/** Returns a function that finds the sound of an annotation file, or of one of its rows if that has a `soundPath`. */
function createSoundFinder(sounds: readonly ByteSource[]) {
  const findIndex = createPathFinder(sounds.map(({ name }) => name));
  const soundsByDirectory = Map.groupBy(sounds, ({ name }) => getDirectory(name));
  return (annotationPath: string, soundPath?: string): ByteSource | undefined => {
    const directory = getDirectory(annotationPath);
    const siblings = soundsByDirectory.get(directory);
    const findSound = (path: string): ByteSource | undefined => sounds[findIndex(path) ?? -1];
    if (soundPath) return findSound(soundPath) ?? findSound(directory + getBaseName(soundPath));
    if (siblings?.length === 1 && GENERIC_NAME.test(getBaseName(annotationPath))) return siblings[0];
    for (let stem = removeExtension(getBaseName(annotationPath)); ; stem = stem.replace(NAME_SUFFIX, '')) {
      const sound = [...SOUND_EXTENSIONS.map((extension) => `${stem}.${extension}`), stem]
        .map((name) => findSound(directory + name))
        .find(Boolean);
      // Another directory's sound of that name is a match only if the annotations have a directory of their own.
      if (sound && (!siblings || getDirectory(sound.name) === directory)) return sound;
      if (!NAME_SUFFIX.test(stem)) return undefined;
    }
  };
}

function listCandidates(files: readonly ByteSource[], sounds: readonly ByteSource[]): ByteSource[] {
  const onDisk = sounds.flatMap((sound) =>
    DEFAULT_SUFFIXES.flatMap((suffix) => sound.beside?.(removeExtension(getBaseName(sound.name)) + suffix) ?? []),
  );
  const candidates = [...onDisk, ...files.filter(({ name }) => /\.txt$/i.test(name))];
  return [...new Map(candidates.map((file) => [file.name.toLowerCase(), file])).values()];
}

interface Match extends AnnotationFile {
  readonly fileName: string;
}

/** Merges the annotation files of one sound. The user's own take precedence over exports. */
function mergeAnnotations(matches: readonly Match[], { fileNotes }: SidecarContext): SoundAnnotation[] {
  const hasUserFile = matches.some(({ isExport }) => !isExport);
  const annotations = new Map<string, SoundAnnotation>();
  for (const { fileName, rows, isExport, predictionRemedy } of matches) {
    if (isExport && hasUserFile) {
      fileNotes.push({
        file: fileName,
        notes: ['This export was left out, as its sound has another annotation file.'],
      });
      continue;
    }
    const notes = ['Read as the annotations of a sound.'];
    if (rows.some(({ isPrediction }) => isPrediction))
      notes.push(
        `Annotations that may be a model’s predictions give no class. If you have checked them, ${predictionRemedy}.`,
      );
    fileNotes.push({ file: fileName, notes });
    for (const row of rows) {
      // Raven repeats a selection for each view and channel.
      const key = `${row.startSeconds.toFixed(4)} ${row.endSeconds.toFixed(4)} ${row.text}`;
      if (annotations.get(key)?.isPrediction !== false) annotations.set(key, row);
    }
  }
  return [...annotations.values()];
}

/** Returns the files that may hold signals, with the rows of Raven and Audacity files attached to their sounds. */
export function resolveSidecars(files: readonly ByteSource[], context: SidecarContext): ByteSource[] {
  const sidecarNames = new Set<string>();
  const skipFile = (file: string, reason: string) => {
    sidecarNames.add(file);
    context.skipped.push({ file, reason });
  };
  const sounds = files.filter(isSoundFile);
  const findSound = createSoundFinder(sounds);
  const matchesBySound = new Map<ByteSource, Match[]>();
  const isCopyOfRecordings = (file: ByteSource) => {
    const id = getExportedRecordingId(file);
    return id !== undefined && files.some(({ name }) => name !== file.name && getBaseName(name) === getBaseName(id));
  };
  const readSidecar = (file: ByteSource) => {
    const contents = readAnnotationFile(file, context.encoding);
    if (!contents) return;
    sidecarNames.add(file.name);
    for (const [soundPath, rows] of Map.groupBy(contents.rows, (row) => row.soundPath)) {
      const isOnlySound = rows.length === contents.rows.length;
      const sound = findSound(file.name, soundPath) ?? (isOnlySound ? findSound(file.name) : undefined);
      if (sound) matchesBySound.getOrInsert(sound, []).push({ ...contents, rows, fileName: file.name });
      else if (soundPath)
        context.fileNotes.push({
          file: file.name,
          notes: [
            `Left out the annotations of ${quoteExcerpt(getBaseName(soundPath))}, which is not among the sounds.`,
          ],
        });
      else
        skipFile(
          file.name,
          'It holds annotations, but its name matches no single sound. Name it after its sound file.',
        );
    }
  };
  for (const file of [
    ...(sounds.length ? listCandidates(files, sounds) : []),
    ...(files.length > 1 ? files.filter(isCsv) : []),
  ]) {
    try {
      if (!isCsv(file)) readSidecar(file);
      else if (RESULT_HEADER.test(readCsvHead(file))) skipFile(file.name, 'It holds exported results, and no signals.');
      else if (isCopyOfRecordings(file))
        skipFile(file.name, 'It is an export of recordings that are among these files.');
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipFile(file.name, error.message);
    }
  }
  return files
    .filter(({ name }) => !sidecarNames.has(name))
    .map((file) => {
      const matches = matchesBySound.get(file);
      return matches ? { ...file, annotations: mergeAnnotations(matches, context) } : file;
    });
}
