import { FLACDecoder } from '@wasm-audio-decoders/flac';
import type { CodecFrame, FLACHeader } from 'codec-parser';
import { InputError } from '../../../../common/errors.ts';
import { createDataView, readAscii } from '../../../binary.ts';
import type { FormatReader } from '../../../format.ts';
import { wrapLibraryErrors } from '../../../messages.ts';
import { type ByteSource, readByteRange } from '../../../source.ts';
import { viewSound } from '../sound.ts';
import { findAudioRange, iterateFrameBatches } from './frames.ts';
import { SampleWriter } from './sample-writer.ts';

/** The signature, a block header and STREAMINFO. */
const STREAM_INFO_END = 42;
/** The decoder returns float32, which cannot hold wider integers. */
const MAX_BIT_DEPTH = 24;
/** Silence compresses a thousandfold, so the number of frames bounds the memory of one call, and their size does not. */
const FRAMES_PER_CALL = 32;
/** A valid frame header with padding. */
const TERMINATOR = Uint8Array.of(0xff, 0xf8, 0xc9, 0x08, 0x00, 0x95, ...new Uint8Array(32));

function readStreamInfo(file: ByteSource, start: number) {
  const bytes = readByteRange(file, start, start + STREAM_INFO_END);
  if (bytes.length < STREAM_INFO_END || readAscii(bytes, 0, 4) !== 'fLaC')
    throw new InputError('This is not a FLAC file, or it is damaged.');
  const [high, low] = [18, 22].map((offset) => createDataView(bytes).getUint32(offset));
  const format = { rate: high >>> 12, channelCount: ((high >> 9) & 7) + 1, bitDepth: ((high >> 4) & 31) + 1 };
  if (format.rate === 0) throw new InputError('The header of this FLAC file is damaged.');
  if (format.bitDepth > MAX_BIT_DEPTH)
    throw new InputError(
      `This FLAC file has ${format.bitDepth} bits a sample, and at most ${MAX_BIT_DEPTH} can be read. Save it as WAV.`,
    );
  let firstFrameOffset = start + 4;
  for (let isLastBlock = false; !isLastBlock; ) {
    const header = readByteRange(file, firstFrameOffset, firstFrameOffset + 4);
    if (header.length < 4) throw new InputError('This FLAC file is cut short or damaged: its samples cannot be found.');
    isLastBlock = header[0] >= 128;
    firstFrameOffset += 4 + (createDataView(header).getUint32(0) & 0xffffff);
  }
  // STREAMINFO, marked as the last block.
  const streamHeader = bytes.with(4, 0x80);
  // The length is 0 if the encoder did not know it.
  return { format, declaredLength: (high & 15) * 2 ** 32 + low, firstFrameOffset, streamHeader };
}

/** Frames are numbered by index or, if their sizes vary, by first sample. The parser keeps 32 bits of either. */
function isNextFrame(previous: CodecFrame, frame: CodecFrame): boolean {
  const [before, after] = [previous, frame].map(({ header }) => header as FLACHeader & { sampleNumber?: number });
  if (before.sampleNumber === undefined) return after.frameNumber === before.frameNumber + 1;
  return after.sampleNumber === ((before.sampleNumber + previous.samples) | 0);
}

export const readFlac: FormatReader = async (file, context) => {
  const { start, end } = findAudioRange(file);
  const { format, declaredLength, firstFrameOffset, streamHeader } = readStreamInfo(file, start);
  const firstBytes = readByteRange(file, firstFrameOffset, firstFrameOffset + 8);
  const isFirstFrame = ({ data }: CodecFrame) => firstBytes.every((byte, index) => byte === data[index]);
  const writer = new SampleWriter(file, format, context.memoryBudget);
  const decoder = new FLACDecoder();
  await decoder.ready;
  // A frame with an unusual rate or bit depth refers to STREAMINFO for it.
  await wrapLibraryErrors('FLAC file', () => decoder.decodeFrames([streamHeader]));
  let previous: CodecFrame | undefined;
  let unreadBytes = end - firstFrameOffset;

  async function decodeFrames(frames: CodecFrame[]): Promise<void> {
    let expectedLength = 0;
    const gapIndex = frames.findIndex((frame) => {
      if (!(previous ? isNextFrame(previous, frame) : isFirstFrame(frame))) return true;
      previous = frame;
      expectedLength += frame.samples;
      unreadBytes -= frame.data.length;
      return false;
    });
    const intactData = (gapIndex < 0 ? frames : frames.slice(0, gapIndex)).map(({ data }) => data);
    const decoded = await wrapLibraryErrors('FLAC file', () => decoder.decodeFrames(intactData));
    const hasFormat = decoded.channelData.length === format.channelCount && decoded.bitDepth === format.bitDepth;
    if (!hasFormat || decoded.errors.length || decoded.samplesDecoded !== expectedLength)
      throw writer.createDamageError('FLAC');
    writer.appendSamples(decoded.channelData, 0, expectedLength);
    if (gapIndex >= 0) throw writer.createDamageError('FLAC');
  }

  const range = { start: firstFrameOffset, end };
  for (const frames of iterateFrameBatches<CodecFrame>(file, range, 'audio/flac', context.progress, TERMINATOR))
    for (let index = 0; index < frames.length; index += FRAMES_PER_CALL)
      await decodeFrames(frames.slice(index, index + FRAMES_PER_CALL));
  const isTruncated = declaredLength ? writer.length < declaredLength : unreadBytes > 0;
  if (isTruncated && writer.length === 0)
    throw new InputError('This FLAC file is cut short or damaged: its samples cannot be found.');
  return viewSound(file, writer.finishSound(), context, isTruncated ? [writer.createTruncationNote()] : []);
};
