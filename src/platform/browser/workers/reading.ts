import { transfer } from 'comlink';
import { getErrorMessage, InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { createByteStore } from '../../../data/samples/byte-store.ts';
import { type Dataset, type SeriesSet, type SeriesSummary, summarize } from '../../../data/series/series-set.ts';
import { areRecordings, viewFlatSeries } from '../../../data/series/series-views.ts';
import { findDefaultJobsRefusal } from '../../../engine/forecast.ts';
import {
  type Addition,
  type ProjectDescription,
  readAddition,
  resolveAdditionCut,
} from '../../../engine/inference/fit-to-project.ts';
import type { Preview } from '../../../io/format.ts';
import { cutPool, type PreviewListener, type ReadResult, readUncut } from '../../../io/import/read.ts';
import { AmbiguousInputError, type ReadOptionChoice } from '../../../io/messages.ts';
import type { ReadOptions, StoredReadOptions } from '../../../io/read-options.ts';
import type { ByteSource } from '../../../io/source.ts';
import { recordReadOptions } from '../../../io/stored-options/schema.ts';
import { getSegmentationMode } from '../../../methods/segmentation/options.ts';
import { planAddition } from '../../../project/addition.ts';

export interface ChosenFile {
  readonly name: string;
  readonly blob: Blob;
}

export interface ReadRequest {
  readonly files: readonly ChosenFile[];
  readonly options: ReadOptions;
  /** The project that the files are to join. Only segmentation needs its samples. */
  readonly onto?: ProjectDescription;
}

/** Files that cannot be read may still have a preview, so that the user can correct the choices. */
export interface ReadOutcome {
  readonly preview?: Preview;
  readonly result?: ReadResult & { readonly summary: SeriesSummary };
  /** For a new project: the options with what they mean in these files. */
  readonly recorded?: StoredReadOptions;
  /** For files that join a project: the first one's options, with the carried ones, and each file's hash. */
  readonly addition?: Pick<Addition, 'usedOptions' | 'fileHashes' | 'fileNames'>;
  readonly problem?: string;
  /** The ways to read a file that is ambiguous. */
  readonly answers?: readonly ReadOptionChoice[];
}

export interface SegmentationRequest extends Omit<ReadRequest, 'files'>, Pick<ReadOutcome, 'addition'> {
  /** The result of `readChosenFiles`. */
  readonly uncut: ReadResult;
}

/** What a project would get. The series and the recordings share their Blobs only if they are posted together. */
export interface SegmentationOutcome {
  readonly result?: Dataset & { readonly summary: SeriesSummary; readonly notes: string[] };
  readonly problem?: string;
}

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export function createBlobSource({ name, blob }: ChosenFile): ByteSource {
  // A small file is read whole and once, as each read is a round trip to the browser's process.
  const readBlob = (part: Blob) => {
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(part));
    } catch {
      throw new InputError('The file has changed or moved since it was chosen. Choose it again.');
    }
  };
  return {
    name,
    size: blob.size,
    chunk: blob,
    spill: (bytes) => new Blob([bytes as BlobPart]),
    read(start, end) {
      if (blob.size > MAX_CACHED_FILE_BYTES) return readBlob(blob.slice(start, end));
      if (cachedFile?.blob !== blob) cachedFile = { blob, bytes: readBlob(blob) };
      return cachedFile.bytes.subarray(start, end);
    },
  };
}

const MAX_CACHED_FILE_BYTES = 1 << 20;
let cachedFile: { blob: Blob; bytes: Uint8Array } | undefined;

/** Shows the first file that asks a question, or else the first that could be read, or else the first. */
function createPreviewCollector(): {
  watch: PreviewListener;
  shown(): Omit<ReadOutcome, 'result'>;
  previews: Map<string, Preview>;
} {
  const previews = new Map<string, Preview>();
  let best: { rank: number; preview: Preview; answers?: readonly ReadOptionChoice[] } | undefined;
  return {
    previews,
    watch(file, preview, problem) {
      previews.set(file, preview);
      const answers = problem instanceof AmbiguousInputError ? problem.answers : undefined;
      const rank = answers ? 2 : Number(!problem);
      if (!best || rank > best.rank) best = { rank, preview, answers };
    },
    shown: () => ({ preview: best?.preview, answers: best?.answers }),
  };
}

const SPILL_VALUE_COUNT = 2 ** 21;

/** Moves dense values into Blobs, which are posted without being copied. */
function spillSeries({ values, ...series }: SeriesSet): SeriesSet {
  if (!values) return series;
  const blobs: Blob[] = [];
  for (let start = 0; start < values.length; start += SPILL_VALUE_COUNT)
    blobs.push(new Blob([values.subarray(start, start + SPILL_VALUE_COUNT) as BlobPart]));
  return { ...series, views: viewFlatSeries(series, createByteStore(blobs)) };
}

/** The values of a table move to the page, so that they are not held twice. */
const listTransferables = ({ values }: SeriesSet) => (values ? [values.buffer as ArrayBuffer] : []);

/** The files with each recording whole. */
export async function readChosenFiles({ files, options, onto }: ReadRequest, progress: Progress): Promise<ReadOutcome> {
  const { watch, shown, previews } = createPreviewCollector();
  const sources = files.map(createBlobSource);
  try {
    const contents: ReadResult & Partial<Addition> = await (onto
      ? readAddition(onto, sources, options, progress, watch)
      : readUncut(sources, options, progress, watch));
    const { usedOptions, fileHashes = [], fileNames = [], ...result } = contents;
    const details = usedOptions
      ? { addition: { usedOptions, fileHashes, fileNames } }
      : { recorded: await recordReadOptions(sources, options, result.files, previews.get(result.files[0])) };
    const summary = summarize(result.series);
    const series = areRecordings(result.series) ? spillSeries(result.series) : result.series;
    return transfer({ ...shown(), ...details, result: { ...result, series, summary } }, listTransferables(series));
  } catch (error) {
    return { ...shown(), problem: getErrorMessage(error) };
  }
}

/** Segments the recordings and omits what the project already has. */
export function segmentChosenFiles(
  { uncut, addition, options, onto }: SegmentationRequest,
  progress: Progress,
): SegmentationOutcome {
  try {
    const cutOptions = onto
      ? { ...addition?.usedOptions, ...resolveAdditionCut(onto, uncut.series, options) }
      : options;
    const whole = getSegmentationMode(cutOptions) ? spillSeries(uncut.series) : uncut.series;
    const segmented = cutPool({ ...uncut, series: whole, notes: [] }, cutOptions, progress);
    const problem = !onto && findDefaultJobsRefusal(segmented.series);
    if (problem) return { problem };
    const origin = uncut.files.length === 1 ? uncut.files[0] : segmented.recordings ? undefined : addition?.fileNames;
    const added = onto && planAddition(onto.series, segmented, origin);
    const { series, classes, recordings } = added ?? segmented;
    const notes = [...segmented.notes, ...(added?.notes ?? [])];
    return transfer(
      { result: { series, classes, recordings, notes, summary: summarize(series) } },
      listTransferables(series),
    );
  } catch (error) {
    return { problem: getErrorMessage(error) };
  }
}
