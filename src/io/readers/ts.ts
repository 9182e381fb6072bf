import { InputError } from '../../common/errors.ts';
import { createMetadataColumns, type SeriesMetadata } from '../../data/series/metadata.ts';
import { getLengthRange } from '../../data/series/series-set.ts';
import type { FileContents, FormatReader, ReadContext } from '../format.ts';
import { quoteExcerpt } from '../messages.ts';
import type { ByteSource } from '../source.ts';
import { checkDecodedText, readTextLines } from '../text/decode.ts';
import { SeriesBuilder } from '../text/series-builder.ts';
import { dropEmptySeries } from './empty-series.ts';
import { readSeriesComment, resolveCommentNames, type SeriesComment } from './ts-comments.ts';
import { readTimeFacts, removeTimestamps } from './ts-timestamps.ts';

function readAllSeries(file: ByteSource, { options, progress, preview }: ReadContext): FileContents {
  preview.hasText = true;
  const tags = new Map<string, string[]>();
  const isTagEnabled = (tag: string) => tags.get(tag)?.[0]?.toLowerCase() === 'true';
  const builder = new SeriesBuilder();
  const labels: string[] = [];
  const comments: SeriesComment[] = [];
  const seriesTimes: (SeriesMetadata | undefined)[] = [];
  let characterCount = 0;
  for (const [text, line] of readTextLines(file, options.encoding, progress)) {
    characterCount += text.length;
    const comment = readSeriesComment(text, line);
    if (comment) comments.push(comment);
    if (text[0] === '#' || text[0] === '%') continue;
    if (!tags.has('data')) {
      if (text[0] !== '@')
        throw new InputError(`This is not a .ts file of aeon or sktime: line ${line} reads ${quoteExcerpt(text)}.`);
      const [tag, ...words] = text.slice(1).split(/\s+/);
      tags.set(tag.toLowerCase(), words);
      continue;
    }
    const parts = (isTagEnabled('timestamps') ? removeTimestamps(text) : text).split(':');
    if (isTagEnabled('classlabel') || isTagEnabled('targetlabel')) {
      const label = checkDecodedText(parts.pop()?.trim() ?? '', line);
      const declaredClasses = tags.get('classlabel')?.slice(1) ?? [];
      const isDeclared =
        declaredClasses.length === 0 ||
        label === '?' ||
        declaredClasses.includes(label) ||
        declaredClasses.some((name) => name.toLowerCase() === label.toLowerCase());
      if (parts.length === 0 || !isDeclared)
        throw new InputError(`Line ${line} does not end in a colon and one of the header’s classes.`);
      labels.push(label);
    }
    const sampleCount = builder.addSeries(parts, line, characterCount / file.size, comments.length === 0);
    if (isTagEnabled('timestamps')) seriesTimes.push(readTimeFacts(text, sampleCount));
  }
  const hasValidTimes = seriesTimes.every((facts) => facts !== undefined);
  const series = {
    ...builder.finish(),
    ...(isTagEnabled('timestamps') && hasValidTimes && { facts: createMetadataColumns(seriesTimes) }),
  };
  const notes = hasValidTimes
    ? []
    : [
        `The samples were kept in the file’s order, and their times were left out: those of series ${seriesTimes.indexOf(undefined) + 1} are unreadable, out of order or different between channels.`,
      ];
  const [declaredLength, { min, max }] = [Number(tags.get('serieslength')?.[0]), getLengthRange(series)];
  if (isTagEnabled('equallength') && declaredLength > 0 && (min !== declaredLength || max !== declaredLength))
    notes.push(
      `The header gives every series ${declaredLength} samples, but without gaps at their ends they have ${min} to ${max}.`,
    );
  if (isTagEnabled('targetlabel')) return { series: { ...series, extras: [{ name: 'target', cells: labels }] }, notes };
  const hasClasses = isTagEnabled('classlabel') && options.labelColumn !== 'none';
  if (comments.length > 0) {
    const { ids, classes } = resolveCommentNames(comments, labels);
    const extras = [{ name: 'source', cells: comments.map(({ source }) => source) }];
    return { series: { ...series, ids, extras }, classes: hasClasses ? classes : undefined, notes };
  }
  return { series, classes: hasClasses ? labels.map((name) => (name === '?' ? null : name)) : undefined, notes };
}

/** The format of aeon and sktime: tags, then a series a line, with colons between its channels and before its class. */
export const readTs: FormatReader = (file, context) => dropEmptySeries(readAllSeries(file, context));
