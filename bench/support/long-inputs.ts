// Writes generated recordings of any duration, in which one of four states changes every few windows.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Random } from '../../src/numerics/random.ts';

const SOUND_RATE = 48_000;
const EEG_RATE = 256;
const EEG_CHANNEL_COUNT = 20;
const ACCELEROMETER_RATE = 50;

interface SignalShape {
  readonly rate: number;
  readonly channelCount: number;
  /** The frequency of each state, in hertz. */
  readonly frequencies: readonly number[];
  readonly meanStateSeconds: number;
}

/** Yields each second as 16-bit samples, one channel after another: a noisy oscillation that never repeats. */
function* generateSeconds(durationSeconds: number, { rate, channelCount, frequencies, meanStateSeconds }: SignalShape) {
  const random = new Random(durationSeconds);
  const sineTable = Float32Array.from({ length: 4096 }, (_, index) => Math.sin((2 * Math.PI * index) / 4096));
  let [state, noiseState] = [0, 1];
  for (let second = 0; second < durationSeconds; second++) {
    if (random.drawUniform(0, meanStateSeconds) < 1) state = Math.floor(random.drawUniform(0, frequencies.length));
    const samples = new Int16Array(rate * channelCount);
    for (let channel = 0; channel < channelCount; channel++) {
      const phaseStep = (4096 * frequencies[state] * random.drawUniform(0.95, 1.05)) / rate;
      const amplitude = 2000 * (1 + ((state + channel) % 3)) * random.drawUniform(0.8, 1.2);
      for (let index = 0; index < rate; index++) {
        // A linear congruential generator, because `Random` takes minutes for a billion samples.
        noiseState = (Math.imul(noiseState, 1664525) + 1013904223) | 0;
        samples[channel * rate + index] = amplitude * sineTable[(index * phaseStep) & 4095] + (noiseState >> 22);
      }
    }
    yield samples;
  }
}

const generateSound = (durationSeconds: number) =>
  generateSeconds(durationSeconds, {
    rate: SOUND_RATE,
    channelCount: 1,
    frequencies: [400, 1100, 2900, 6500],
    meanStateSeconds: 20,
  });

function* prependHeader(header: Uint8Array, seconds: Iterable<Int16Array>) {
  yield header;
  for (const samples of seconds) yield new Uint8Array(samples.buffer);
}

export function writeLongWav(path: string, durationSeconds: number): Promise<void> {
  const dataSize = 2 * SOUND_RATE * durationSeconds;
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  for (const [offset, value] of [
    [4, 36 + dataSize],
    [16, 16],
    [20, 0x0001_0001],
    [24, SOUND_RATE],
    [28, 2 * SOUND_RATE],
    [32, 0x0010_0002],
    [40, dataSize],
  ])
    header.writeUInt32LE(value, offset);
  return pipeline(prependHeader(header, generateSound(durationSeconds)), createWriteStream(path));
}

/** Needs the `flac` program, from Debian's package of that name or conda-forge's `libflac`. */
export async function writeLongFlac(path: string, durationSeconds: number): Promise<void> {
  const rawFormat = `--force-raw-format --endian=little --sign=signed --channels=1 --bps=16 --sample-rate=${SOUND_RATE}`;
  const encoder = spawn('flac', ['--silent', '--force', ...rawFormat.split(' '), '-o', path, '-'], {
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  const [[exitCode]] = await Promise.all([
    once(encoder, 'close'),
    pipeline(prependHeader(new Uint8Array(), generateSound(durationSeconds)), encoder.stdin),
  ]);
  if (exitCode) throw new Error(`flac exited with code ${exitCode}.`);
}

export function writeLongEdf(path: string, durationSeconds: number): Promise<void> {
  const formatSignalField = (width: number, getValue: (channel: number) => string | number) =>
    Array.from({ length: EEG_CHANNEL_COUNT }, (_, channel) => `${getValue(channel)}`.padEnd(width)).join('');
  const header = [
    '0'.padEnd(168),
    '01.01.2622.00.00',
    `${256 * (EEG_CHANNEL_COUNT + 1)}`.padEnd(52),
    `${durationSeconds}`.padEnd(8),
    '1'.padEnd(8),
    `${EEG_CHANNEL_COUNT}`.padEnd(4),
    formatSignalField(16, (channel) => `EEG ${channel + 1}`),
    formatSignalField(80, () => ''),
    ...['uV', -500, 500, -32768, 32767].map((value) => formatSignalField(8, () => value)),
    formatSignalField(80, () => ''),
    formatSignalField(8, () => EEG_RATE),
    formatSignalField(32, () => ''),
  ].join('');
  const shape = {
    rate: EEG_RATE,
    channelCount: EEG_CHANNEL_COUNT,
    frequencies: [1.5, 6, 10, 20],
    meanStateSeconds: 600,
  };
  return pipeline(prependHeader(Buffer.from(header), generateSeconds(durationSeconds, shape)), createWriteStream(path));
}

/** Each row has an ISO time stamp in milliseconds, and three accelerations with three decimals. */
export function writeLongCsv(path: string, durationSeconds: number): Promise<void> {
  const rate = ACCELEROMETER_RATE;
  const shape = { rate, channelCount: 3, frequencies: [0.3, 1.1, 1.9, 3], meanStateSeconds: 120 };
  const cells = Array.from({ length: 16_384 }, (_, index) => `,${((index - 8192) / 1000).toFixed(3)}`);
  const fractions = Array.from({ length: rate }, (_, index) => (index / rate).toFixed(3).slice(1));
  function* generateText() {
    yield 'timestamp,x,y,z\n';
    let timeMs = Date.UTC(2026, 2, 2);
    for (const samples of generateSeconds(durationSeconds, shape)) {
      const stamp = new Date(timeMs).toISOString().slice(0, 19);
      const getCell = (index: number) => cells[(samples[index] >> 2) + 8192];
      yield fractions
        .map((fraction, row) => `${stamp}${fraction}${getCell(row)}${getCell(rate + row)}${getCell(2 * rate + row)}\n`)
        .join('');
      timeMs += 1000;
    }
  }
  return pipeline(generateText(), createWriteStream(path));
}
