import { existsSync, fstatSync, statSync } from 'node:fs';
import { InputError } from '../common/errors.ts';
import { resolveSidecars } from '../io/import/sidecars.ts';
import { catchInputError } from '../io/messages.ts';
import { type ByteSource, getBaseName, readByteRange } from '../io/source.ts';
import { decodeText, isLikelyBinary } from '../io/text/decode.ts';
import type { InputFile } from './input-files.ts';

const HEAD_BYTES = 16_384;
/** Formats of signals and archives, whether they can be read or not. */
const DATA_NAME =
  /\.(csv|tsv|xls[xmb]?|ods|np[yz]|mat|wave?|[eb]df|hea|dat|bin|eeg|fif|tdms|parquet|pq|arff|svm|mp3|flac|ogg|opus|m4a|aac|aiff?|h5|hdf5?|nc|zip|gz|tgz|bz2|xz|zst|7z|rar|tar)$/i;
const DOCUMENT_NAME = /^(readme|licen[cs]e|copying|changelog|citation)\b|\.(md|pdf|html?|svg|log|ipynb)$/i;
/** Of a label file, or of the output of `select`, `predict` or `apply`. */
const LABEL_HEADER = /^id[,;\t](stands_for\b|label([,;\t](source|round|note)\b|\s*$))/i;

/** An EDF+ file whose only channel holds annotations, such as a hypnogram. */
const ANNOTATION_EDF_HEADER = /^.{252}1 {3}[EB]DF Annotations/s;

/** Whether at least a third of the words are numbers. */
function isNumericText(text: string): boolean {
  const words = text.match(/[^\s,;|"]+/g) ?? [];
  return words.length > 0 && words.filter((word) => /^[-+.]*\d[-+.:\de]*$/i.test(word)).length >= words.length / 3;
}

/** `file` is undefined for a member of an archive, which is judged by its name. */
async function looksLikeData(
  name: string,
  file: ByteSource | undefined,
  isSidecar: (name: string) => boolean,
): Promise<boolean> {
  const hasDataName = DATA_NAME.test(name);
  if (!hasDataName && DOCUMENT_NAME.test(getBaseName(name))) return false;
  if (!file) return hasDataName || /\.(txt|ts)$/i.test(name);
  const head = await catchInputError(() => decodeText(readByteRange(file, 0, HEAD_BYTES), undefined));
  if (head instanceof InputError) return true;
  if (LABEL_HEADER.test(head.split('\n', 1)[0]) || ANNOTATION_EDF_HEADER.test(head) || isSidecar(name)) return false;
  return hasDataName || (!isLikelyBinary(head) && isNumericText(head));
}

function isStandardOutput(path: string): boolean {
  const [output, file] = [fstatSync(process.stdout.fd), existsSync(path) ? statSync(path) : undefined];
  return output.isFile() && output.ino === file?.ino && output.dev === file.dev;
}

/** Tests whether a file without predictions, such as a README, merely shares a directory or an archive with the data. */
export function createNonDataTest(files: readonly InputFile[]): (name: string) => Promise<boolean> {
  const fileByName = new Map(files.map((file) => [file.name, file]));
  let signalFileNames: Set<string> | undefined;
  function isSidecar(name: string): boolean {
    signalFileNames ??= new Set(resolveSidecars(files, { skipped: [], fileNotes: [] }).map((file) => file.name));
    return !signalFileNames.has(name);
  }
  return async (name) => {
    const file = fileByName.get(name);
    if (file?.isArgument) return false;
    return !(await looksLikeData(name, file, isSidecar)) || (file !== undefined && isStandardOutput(file.path));
  };
}
