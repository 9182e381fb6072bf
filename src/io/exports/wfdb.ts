import { InputError } from '../../common/errors.ts';
import { formatTruncatedList } from '../../common/text-format.ts';
import { quoteExcerpt } from '../messages.ts';
import { CODE, EXEMPLAR_ANNOTATOR, PREDICTION_NUM, SYMBOLS } from '../readers/recordings/wfdb-annotations.ts';
import { type ExportFormat, type ExportJob, iterateWithProgress } from './format.ts';
import { listChanges, listExportedClassIndices } from './names.ts';
import { createFilePerRecording } from './recordings.ts';

const MAX_STEP_SAMPLES = 1023;
const MAX_TEXT_BYTES = 255;
const UNCLASSIFIED = 'Q';

/** Names that can mean only one kind of beat. */
const SYMBOL_BY_CLASS_NAME = new Map(
  Object.entries({ normal: 'N', lbbb: 'L', rbbb: 'R', pvc: 'V', apc: 'A', pac: 'A', svpb: 'S', paced: '/' }),
);

/** The meanings of the symbols that a user could choose as a class name with something else in mind. */
const SYMBOL_MEANINGS = new Map(
  Object.entries({
    a: 'an aberrated atrial premature beat',
    n: 'a supraventricular escape beat',
    e: 'an atrial escape beat',
    f: 'a fusion of a paced and a normal beat',
    j: 'a nodal escape beat',
    r: 'an R-on-T premature ventricular contraction',
    B: 'a bundle branch block beat',
    E: 'a ventricular escape beat',
    J: 'a nodal premature beat',
    '?': 'a beat not classified during learning',
    '!': 'a ventricular flutter wave',
    p: 'a P-wave peak',
    t: 'a T-wave peak',
    u: 'a U-wave peak',
    x: 'a non-conducted P wave',
    s: 'an ST change',
    T: 'a T-wave change',
    D: 'diastole',
    '*': 'systole',
    '~': 'a change in signal quality',
    '|': 'a QRS-like artifact',
    '=': 'a measurement',
    '^': 'a non-conducted pacer spike',
    '@': 'a link to external data',
    '[': 'the start of ventricular flutter',
    ']': 'the end of ventricular flutter',
    '(': 'a waveform onset',
    ')': 'a waveform end',
  }),
);

/** A comment and a change of rhythm mean nothing without a text of their own. */
function getSymbol(name: string): string {
  const isSymbol = name.length === 1 && SYMBOLS.includes(name) && !' "+'.includes(name);
  return isSymbol ? name : (SYMBOL_BY_CLASS_NAME.get(name.toLowerCase()) ?? UNCLASSIFIED);
}

const encodeWord = (code: number, value: number) => [value & 255, (code << 2) | (value >> 8)];

/** The high half comes first. */
const encodeSkip = (step: number) => [
  ...encodeWord(CODE.skip, 0),
  ...[16, 24, 0, 8].map((shift) => (step >> shift) & 255),
];

function encodeAuxText(name: string): number[] {
  const bytes = new TextEncoder().encode(name);
  if (bytes.length > MAX_TEXT_BYTES)
    throw new InputError(
      `The class ${quoteExcerpt(name)} is longer than the ${MAX_TEXT_BYTES} bytes that WFDB allows. Rename it.`,
    );
  return [...encodeWord(CODE.text, bytes.length), ...bytes, ...(bytes.length % 2 ? [0] : [])];
}

/** Each written class's code, and the bytes that keep its name where that is not its symbol. */
function encodeClassAnnotations(job: ExportJob): Map<number, { code: number; name: number[] }> {
  const exportedClasses = listExportedClassIndices(job).map(
    (classIndex) => [classIndex, job.outcome.classes[classIndex]] as const,
  );
  const nonSymbolNames = exportedClasses.map(([, name]) => name).filter((name) => getSymbol(name) !== name);
  if (nonSymbolNames.length)
    job.note(
      `It has ${listChanges(nonSymbolNames.map((name) => [name, getSymbol(name)]))}, with the name in each beat’s aux note. To choose a symbol, give the class that as its name.`,
    );
  for (const [, name] of exportedClasses) {
    const meaning = SYMBOL_MEANINGS.get(name);
    if (meaning)
      job.note(
        `The class ${quoteExcerpt(name)} is written as WFDB’s symbol for ${meaning}. If it means something else, rename it: "N" is a normal beat, "A" an atrial premature one, and "V" a ventricular one.`,
      );
  }
  const nonAsciiNames = nonSymbolNames.filter((name) => /\P{ASCII}/u.test(name));
  if (nonAsciiNames.length)
    job.note(
      `The notes are in UTF-8. To read ${formatTruncatedList(nonAsciiNames.map(quoteExcerpt))} in Python, use note.encode('latin-1').decode().`,
    );
  return new Map(
    exportedClasses.map(([classIndex, name]) => [
      classIndex,
      { code: SYMBOLS.indexOf(getSymbol(name)), name: getSymbol(name) === name ? [] : encodeAuxText(name) },
    ]),
  );
}

export const wfdb: ExportFormat = {
  id: 'wfdb',
  name: 'WFDB annotations',
  about: `An annotation at each beat’s sample in its record. Read it with wfdb.rdann(record, '${EXEMPLAR_ANNOTATOR}').`,
  obstacle: ({ kind }) => (kind === 'beats' ? undefined : 'only for an ECG that was cut into beats'),
  files(job) {
    const { anchor = [], rate = [] } = job.series.facts ?? {};
    const { classOf, source } = job.outcome;
    const annotations = encodeClassAnnotations(job);
    if (job.items.some((item) => !source[item])) job.note('The field num is 1 for a guess, and 0 for a label.');
    return createFilePerRecording(job, `.${EXEMPLAR_ANNOTATOR}`, function* (items) {
      // A step back and an empty annotation end the definitions.
      const resolution = encodeAuxText(`## time resolution: ${rate[items[0]]}`);
      yield Uint8Array.of(...encodeWord(CODE.note, 0), ...resolution, ...encodeSkip(-1), ...encodeWord(0, 1));
      let previous = { sample: 0, number: 0 };
      for (const item of iterateWithProgress(job, items)) {
        const { code, name } = annotations.get(classOf[item]) as { code: number; name: number[] };
        const current = { sample: anchor[item] as number, number: source[item] ? 0 : PREDICTION_NUM };
        const step = current.sample - previous.sample;
        yield Uint8Array.of(
          ...(step > MAX_STEP_SAMPLES ? [...encodeSkip(step), ...encodeWord(code, 0)] : encodeWord(code, step)),
          ...(current.number === previous.number ? [] : encodeWord(CODE.number, current.number)),
          ...name,
        );
        previous = current;
      }
      yield Uint8Array.of(...encodeWord(0, 0));
    });
  },
};
