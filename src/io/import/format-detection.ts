import { InputError } from '../../common/errors.ts';
import type { FormatReader } from '../format.ts';
import { type ByteSource, isSoundFile, readByteRange } from '../source.ts';
import { decodeText, isLikelyBinary } from '../text/decode.ts';

/** A kind of file other than delimited text. Each reader is loaded on first use. */
export interface FileFormat {
  readonly what: string;
  isFormatMatch(name: string, head: string): boolean;
  load(): Promise<FormatReader>;
}

const HEAD_BYTES = 16_384;
/** Only a signature can overrule a sound's extension, and decoding more as text would slow a directory of clips. */
const SOUND_HEAD_BYTES = 64;
/** Clock times such as `10:30` have a colon too, but no row of a table is only a class and such pairs. */
const LIBSVM_ROW = /^[ \t]*[^\s:,;]+([ \t]+(qid|\d+):[-+.\w]+)+[ \t]*(#.*)?$/;

function isLibsvm(_: string, head: string): boolean {
  // A row may have no feature at all, and the last line here may be cut short.
  const firstRow = head.split(/\r\n?|\n/).find((line) => !line.trimStart().startsWith('#') && /\S\s+\S/.test(line));
  return firstRow !== undefined && LIBSVM_ROW.test(firstRow.length > 200 ? firstRow.replace(/\s+\S*$/, '') : firstRow);
}

function createMatcher(patterns: { name?: RegExp; head?: RegExp }): FileFormat['isFormatMatch'] {
  return (name, head) => Boolean(patterns.name?.test(name) || patterns.head?.test(head));
}

/** Recognised only to be refused, so that it is never misread as a table. */
function createUnsupportedFormat(what: string, remedy: string, isFormatMatch: FileFormat['isFormatMatch']): FileFormat {
  const throwUnsupported = () => {
    throw new InputError(`This is ${what}, which cannot be read. ${remedy}.`);
  };
  return { what, isFormatMatch, load: async () => throwUnsupported };
}

/** The first matching format reads the file. */
const FILE_FORMATS: readonly FileFormat[] = [
  {
    what: 'a workbook',
    isFormatMatch: (name, head) => /\.xls[xm]?$/i.test(name) && head.startsWith('PK'),
    load: async () => (await import('../readers/xlsx.ts')).readXlsx,
  },
  // Instruments often give plain text the extension `.xls`.
  createUnsupportedFormat(
    'a workbook of an older or another kind, or one with a password',
    'Save it as xlsx or CSV',
    (name, head) => /\.(xls[xmb]?|ods|numbers)$/i.test(name) && isLikelyBinary(head),
  ),
  {
    what: 'a NumPy file',
    isFormatMatch: createMatcher({ name: /\.np[yz]$/i, head: /^.NUMPY/ }),
    load: async () => (await import('../readers/arrays/numpy.ts')).readNumpy,
  },
  createUnsupportedFormat(
    'a MAT file of version 7.3 (HDF5)',
    "In MATLAB, load it and save it again with save(name, '-v7')",
    createMatcher({ head: /^MATLAB 7\.\d MAT-file/ }),
  ),
  {
    what: 'a MAT file',
    isFormatMatch: (name, head) =>
      /^MATLAB 5\.0 MAT-file/.test(head) ||
      (/\.mat$/i.test(name) && (isLikelyBinary(head) || head.startsWith('MATLAB'))),
    load: async () => (await import('../readers/arrays/mat.ts')).readMat,
  },
  {
    what: 'a WAV file',
    isFormatMatch: createMatcher({ name: /\.wave?$/i, head: /^(RIFF|RIFX|RF64).{1,4}WAVE/s }),
    load: async () => (await import('../readers/recordings/wav.ts')).readWav,
  },
  {
    what: 'an Ogg file',
    isFormatMatch: (name, head) => /\.(og[ga]|opus)$/i.test(name) || head.startsWith('OggS\0'),
    load: async () => (await import('../readers/recordings/compressed/ogg.ts')).readOgg,
  },
  {
    what: 'a FLAC file',
    isFormatMatch: (name, head) => /\.flac$/i.test(name) || (head.startsWith('fLaC') && isLikelyBinary(head)),
    load: async () => (await import('../readers/recordings/compressed/flac.ts')).readFlac,
  },
  {
    what: 'an MP3 file',
    isFormatMatch: createMatcher({ name: /\.mp3$/i }),
    load: async () => (await import('../readers/recordings/compressed/mp3.ts')).readMp3,
  },
  {
    what: 'an EDF or BDF recording',
    isFormatMatch: createMatcher({ name: /\.[eb]df$/i, head: /^(0 {7}|.BIOSEMI).{100,160}(\d\d\.\d\d\.\d\d){2}/s }),
    load: async () => (await import('../readers/recordings/edf.ts')).readEdf,
  },
  {
    what: 'the header of a WFDB record',
    isFormatMatch: createMatcher({ name: /\.hea$/i }),
    load: async () => (await import('../readers/recordings/wfdb.ts')).readWfdb,
  },
  {
    what: 'a Parquet file',
    isFormatMatch: (name, head) => /\.(parquet|pq)$/i.test(name) || (head.startsWith('PAR1') && isLikelyBinary(head)),
    load: async () => (await import('../readers/parquet.ts')).readParquet,
  },
  {
    what: 'an ARFF file',
    isFormatMatch: createMatcher({ name: /\.arff$/i, head: /^@relation\s/im }),
    load: async () => (await import('../readers/arff.ts')).readArff,
  },
  {
    what: 'a .ts file of aeon or sktime',
    isFormatMatch: createMatcher({ name: /\.ts$/i, head: /^@problemName\s/im }),
    load: async () => (await import('../readers/ts.ts')).readTs,
  },
  createUnsupportedFormat(
    'sound of another kind than WAV, FLAC, MP3 or Ogg',
    'Save it as WAV or FLAC',
    createMatcher({ name: /\.(m4a|aac|aiff?|wma)$/i }),
  ),
  createUnsupportedFormat(
    'an HDF5 or netCDF file',
    'Save its arrays as npz, MAT or CSV',
    createMatcher({ head: /^(.HDF\r\n|CDF\p{Cc})/u }),
  ),
  createUnsupportedFormat(
    'an archive of another kind, or one inside another',
    'Unpack it and choose the files in it',
    createMatcher({ name: /\.(zip|gz|tgz|bz2|xz|zst|7z|rar|tar)$/i }),
  ),
  createUnsupportedFormat(
    'a JSON file',
    'Export its series as CSV',
    createMatcher({ name: /\.(jsonl?|ndjson)$/i, head: /^\s*(\{\s*"|\[\s*[[{])/ }),
  ),
  createUnsupportedFormat(
    'a document',
    'Save the series as CSV',
    createMatcher({ name: /\.(md|pdf|html?|xml|rtf|docx?)$/i, head: /^(%PDF-|<[?!]\w)/ }),
  ),
  createUnsupportedFormat(
    'part of a WFDB record, or other binary data',
    'Choose its .hea file with it, or export its series as CSV',
    (name, head) => /\.(dat|atr)$/i.test(name) && isLikelyBinary(head),
  ),
  // Under a text file's name it may be UTF-16, which the preview lets the user choose.
  createUnsupportedFormat(
    'a binary file',
    'Export its series as CSV',
    (name, head) => isLikelyBinary(head) && !/\.(csv|tsv|txt)$/i.test(name),
  ),
  {
    what: 'a LIBSVM table',
    isFormatMatch: isLibsvm,
    load: async () => (await import('../readers/libsvm.ts')).readLibsvm,
  },
];

/** Undefined for delimited text, which has no signature. */
export function detectFileFormat(file: ByteSource, encoding?: string): FileFormat | undefined {
  const head = decodeText(readByteRange(file, 0, isSoundFile(file) ? SOUND_HEAD_BYTES : HEAD_BYTES), encoding);
  return FILE_FORMATS.find(({ isFormatMatch }) => isFormatMatch(file.name, head));
}
