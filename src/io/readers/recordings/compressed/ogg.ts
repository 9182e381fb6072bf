import type { OggPage, OpusHeader } from 'codec-parser';
import { InputError } from '../../../../common/errors.ts';
import { createDataView, readAscii } from '../../../binary.ts';
import type { FormatReader } from '../../../format.ts';
import { wrapLibraryErrors } from '../../../messages.ts';
import { viewSound } from '../sound.ts';
import { findAudioRange, iterateFrameBatches } from './frames.ts';
import { SampleWriter, type SoundFormat } from './sample-writer.ts';

const CHECKSUM_OFFSET = 22;
const TERMINATOR = new Uint8Array(1);
const OPUS_RATE = 48_000;

/** By channel count, the index in Vorbis's order of each channel in WAV's order, where the two differ. */
const SURROUND_ORDERS: Record<number, number[] | undefined> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};

const CRC_TABLE = new Int32Array(256).map((_, byte) => {
  let remainder = byte << 24;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder << 1) ^ (remainder < 0 ? 0x04c11db7 : 0);
  return remainder;
});

/** The parser does not verify a page's checksum, which covers the page with that field set to zero. */
function hasValidChecksum({ rawData }: OggPage): boolean {
  let crc = 0;
  for (let index = 0; index < rawData.length; index++) {
    const byte = index >= CHECKSUM_OFFSET && index < CHECKSUM_OFFSET + 4 ? 0 : rawData[index];
    crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ byte];
  }
  return crc === createDataView(rawData).getInt32(CHECKSUM_OFFSET, true);
}

type DecodedAudio = { channelData: Float32Array[]; samplesDecoded: number; errors: unknown[] };

interface OggCodec {
  readonly format: SoundFormat;
  /** The encoder's delay, in samples. Granule positions include it. */
  readonly preSkip: number;
  readonly gain: number;
  readonly hasVorbisOrder: boolean;
  /** Does not trim the result. Undefined for a page without audio. */
  decodePage(page: OggPage): Promise<DecodedAudio | undefined>;
}

async function openVorbis(header: DataView): Promise<OggCodec> {
  const decoder = new (await import('@wasm-audio-decoders/ogg-vorbis')).OggVorbisDecoder();
  await decoder.ready;
  return {
    format: { channelCount: header.getUint8(11), rate: header.getUint32(12, true) },
    preSkip: 0,
    gain: 1,
    hasVorbisOrder: true,
    decodePage: (page) => decoder.decodeOggPages([{ ...page, isLastPage: false }]),
  };
}

async function openOpus(header: DataView): Promise<OggCodec> {
  const { OpusDecoder } = await import('opus-decoder');
  let decoder: InstanceType<typeof OpusDecoder<undefined>> | undefined;
  return {
    format: { channelCount: header.getUint8(9), rate: OPUS_RATE },
    preSkip: header.getUint16(10, true),
    // The header gives it in 256ths of a decibel.
    gain: 10 ** (header.getInt16(16, true) / 256 / 20),
    hasVorbisOrder: header.getUint8(18) === 1,
    async decodePage({ codecFrames }) {
      // The parser takes tags that continue past their first page for audio.
      const frames = codecFrames.filter(({ data }) => readAscii(data, 0, 8) !== 'OpusTags');
      if (frames.length === 0) return undefined;
      const { channels, streamCount, coupledStreamCount, channelMappingTable } = frames[0].header as OpusHeader;
      decoder ??= new OpusDecoder({ channels, streamCount, coupledStreamCount, channelMappingTable });
      await decoder.ready;
      return decoder.decodeFrames(frames.map(({ data }) => data));
    },
  };
}

/** Undefined unless `page` begins a Vorbis or Opus stream. */
function openCodec({ data, isFirstPage }: OggPage): Promise<OggCodec> | undefined {
  const signature = isFirstPage ? readAscii(data, 0, 8) : '';
  if (signature.startsWith('\x01vorbis')) return openVorbis(createDataView(data));
  return signature === 'OpusHead' ? openOpus(createDataView(data)) : undefined;
}

/** Decodes the pages of one logical stream, and trims the encoder's delay and padding by their granule positions. */
class OggStream {
  readonly codec: OggCodec;
  readonly writer: SampleWriter;
  lastPage: OggPage | undefined;
  /** Of the latest page that gave samples. */
  private granulePosition: number | undefined;
  private remainingSkip: number;

  constructor(codec: OggCodec, writer: SampleWriter) {
    this.codec = codec;
    this.writer = writer;
    this.remainingSkip = codec.preSkip;
  }

  async appendPage(page: OggPage): Promise<void> {
    const isNextPage = !this.lastPage || page.pageSequenceNumber === this.lastPage.pageSequenceNumber + 1;
    if (!isNextPage || !hasValidChecksum(page)) throw this.writer.createDamageError('Ogg');
    this.lastPage = page;
    const decoded = await this.codec.decodePage(page);
    if (decoded?.errors.length) throw this.writer.createDamageError('Ogg');
    if (!decoded?.samplesDecoded) return;
    const granulePosition = Number(page.absoluteGranulePosition);
    const surplusCount = Math.max(0, decoded.samplesDecoded - (granulePosition - (this.granulePosition ?? 0)));
    if (this.granulePosition === undefined && !page.isLastPage) this.remainingSkip += surplusCount;
    this.granulePosition = granulePosition;
    const start = Math.min(this.remainingSkip, decoded.samplesDecoded);
    this.remainingSkip -= start;
    const { channelData, samplesDecoded } = decoded;
    const order = this.codec.hasVorbisOrder ? SURROUND_ORDERS[channelData.length] : undefined;
    const channels = order?.map((index) => channelData[index]) ?? channelData;
    this.writer.appendSamples(channels, start, samplesDecoded - (page.isLastPage ? surplusCount : 0));
  }
}

export const readOgg: FormatReader = async (file, context) => {
  const batches = iterateFrameBatches<OggPage>(file, findAudioRange(file), 'audio/ogg', context.progress, TERMINATOR);
  let stream: OggStream | undefined;
  for (;;) {
    const { value: pages } = await wrapLibraryErrors('Ogg file', () => batches.next());
    if (!pages) break;
    for (const page of pages as OggPage[]) {
      const codec = await wrapLibraryErrors('Ogg file', () => openCodec(page));
      if (codec && stream)
        throw new InputError('This Ogg file holds several sound streams. Save each as a file of its own.');
      if (codec) stream = new OggStream(codec, new SampleWriter(file, codec.format, context.memoryBudget));
      if (codec || page.streamSerialNumber === stream?.lastPage?.streamSerialNumber)
        await wrapLibraryErrors('Ogg file', () => stream?.appendPage(page));
    }
  }
  if (!stream)
    throw new InputError('This is not an Ogg file of Vorbis or Opus, or it is damaged. Save it as WAV or FLAC.');
  const { writer, codec, lastPage } = stream;
  if (!lastPage?.isLastPage && writer.length === 0)
    throw new InputError('This Ogg file is cut short or damaged: its samples cannot be found.');
  const notes = lastPage?.isLastPage ? [] : [writer.createTruncationNote()];
  return viewSound(file, { ...writer.finishSound(), gain: codec.gain }, context, notes);
};
