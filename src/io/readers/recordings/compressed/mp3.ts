import type { CodecFrame } from 'codec-parser';
import { MPEGDecoder } from 'mpg123-decoder';
import { InputError } from '../../../../common/errors.ts';
import { formatCountWithNoun } from '../../../../common/text-format.ts';
import { createDataView, readAscii } from '../../../binary.ts';
import type { FormatReader } from '../../../format.ts';
import { wrapLibraryErrors } from '../../../messages.ts';
import { viewSound } from '../sound.ts';
import { findAudioRange, iterateFrameBatches } from './frames.ts';
import { SampleWriter } from './sample-writer.ts';

/** A valid frame header with padding. */
const TERMINATOR = Uint8Array.of(0xff, 0xfb, 0x90, ...new Uint8Array(13));

/** The number of frames after the first, if that is a Xing or Info header that counts them. */
function readDeclaredFrameCount({ data }: CodecFrame): number {
  const offset = readAscii(data, 0, 44).search(/Xing|Info/);
  const hasCount = offset >= 0 && offset + 12 <= data.length && data[offset + 7] & 1;
  return hasCount ? createDataView(data).getUint32(offset + 8) : 0;
}

/** The decoder removes the encoder's delay and padding if the file's LAME header gives them. */
export const readMp3: FormatReader = async (file, context) => {
  const range = findAudioRange(file);
  const decoder = new MPEGDecoder();
  await decoder.ready;
  let stream: { first: CodecFrame; writer: SampleWriter } | undefined;
  let [frameCount, unreadBytes] = [0, range.end - range.start];
  for (const frames of iterateFrameBatches<CodecFrame>(file, range, 'audio/mpeg', context.progress, TERMINATOR)) {
    if (frames.length === 0) continue;
    const { sampleRate: rate, channels: channelCount } = (stream?.first ?? frames[0]).header;
    stream ??= { first: frames[0], writer: new SampleWriter(file, { rate, channelCount }, context.memoryBudget) };
    const { writer } = stream;
    if (frames.some(({ header }) => header.sampleRate !== rate || header.channels !== channelCount))
      throw new InputError(
        `This MP3 file is damaged, or its rate or number of channels changes after ${writer.formatPosition()}. Convert it to WAV.`,
      );
    const decoded = await wrapLibraryErrors('MP3 file', () => decoder.decodeFrames(frames.map(({ data }) => data)));
    if (decoded.errors.length) throw writer.createDamageError('MP3');
    writer.appendSamples(decoded.channelData, 0, decoded.samplesDecoded);
    frameCount += frames.length;
    for (const { data } of frames) unreadBytes -= data.length;
  }
  if (!stream?.writer.length) throw new InputError('This is not an MP3 file, or it is damaged.');
  // MP3 frames have no numbers, so a lost one cannot be told from other data between them.
  const missingFrameCount = readDeclaredFrameCount(stream.first) + 1 - frameCount;
  const fault =
    missingFrameCount > 0
      ? `It lacks ${formatCountWithNoun(missingFrameCount, 'frame')} that its header counts`
      : unreadBytes > 0 && `Left out ${formatCountWithNoun(unreadBytes, 'byte')} outside its frames`;
  const notes = fault ? [`${fault}, so it may be cut short or damaged. Times after any damage are too early.`] : [];
  return viewSound(file, stream.writer.finishSound(), context, notes);
};
