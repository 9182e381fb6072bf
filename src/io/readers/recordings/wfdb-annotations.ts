import { InputError } from '../../../common/errors.ts';
import type { Mark } from '../../../data/series/metadata.ts';
import { NO_CLASS } from '../../../methods/segmentation/segment.ts';
import { decodeNumbers } from '../../binary.ts';
import { decodeText } from '../../text/decode.ts';

/** Each code's symbol, from 0. */
export const SYMBOLS = ' NLRaVFJASEj/Q~ | sT*D"=pB^t+u?![]en@xf()r';
export const CODE = { note: 22, rhythm: 28, skip: 59, number: 60, text: 63 };
/** The extension of the annotation files that we write. It is no other annotator's, so it replaces none. */
export const EXEMPLAR_ANNOTATOR = 'exm';
/** The field `num` of a predicted beat in those files. */
export const PREDICTION_NUM = 1;

/** The MIT format: six bits of code and ten of time since the last annotation, with escapes for more. */
export function readAnnotations(
  bytes: Uint8Array,
  getSamplesPerTick: (tickRate?: number) => number,
  isExemplarExport = false,
): Mark[] {
  const words = decodeNumbers(bytes, 'u2');
  const annotations: { tick: number; code: number; num: number; text?: string }[] = [];
  let [index, tick, num] = [0, 0, 0];
  for (; index < words.length && words[index] !== 0; index++) {
    const [code, value] = [words[index] >> 10, words[index] & 1023];
    if (code === CODE.skip) {
      tick += (words[index + 1] << 16) | words[index + 2];
      index += 2;
    } else if (code === CODE.text) {
      const last = annotations.at(-1);
      if (last) last.text = decodeText(bytes.subarray(2 * index + 2, 2 * index + 2 + value)).split('\0')[0];
      index += Math.ceil(value / 2);
    } else if (code === CODE.number) {
      // The field `num` belongs to the last annotation, and carries over to the following ones.
      num = value;
      const last = annotations.at(-1);
      if (last) last.num = num;
    } else if (code < CODE.skip) {
      tick += value;
      annotations.push({ tick, code, num });
    }
  }
  if (index >= words.length) throw new InputError('Its annotation file is cut short or damaged.');
  const isDefinition = ({ tick: annotationTick, code }: (typeof annotations)[number]) =>
    annotationTick <= 0 && code === CODE.note;
  const resolution = annotations
    .filter(isDefinition)
    .map(({ text }) => /^## time resolution: ([\d.]+)/.exec(text ?? '')?.[1])
    .find(Boolean);
  const scale = getSamplesPerTick(Number(resolution) || undefined);
  return annotations
    .filter((annotation) => annotation.code > 0 && !isDefinition(annotation))
    .map(({ tick: annotationTick, code, num, text }) => ({
      start: Math.round(annotationTick * scale),
      length: 0,
      text: ((code === CODE.rhythm || code === CODE.note) && text) || SYMBOLS[code]?.trim() || `[${code}]`,
      ...(isExemplarExport && text && { className: text }),
      ...(isExemplarExport && num === PREDICTION_NUM && { className: NO_CLASS }),
    }));
}
