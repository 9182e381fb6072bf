import type { SeriesSet } from '../../src/data/series/series-set.ts';
import { Random } from '../../src/numerics/random.ts';

const RATE_HZ = 256;

interface SyntheticTask {
  readonly channelCount: number;
  readonly length: number;
  readonly classCount: number;
  /** The indices of the channels that carry the class, unless all do. */
  readonly activeChannels?: readonly number[];
  /** Adds the class's signal to one channel of background noise, whose deviation is about 1. */
  addSignal(samples: Float64Array, classIndex: number, channel: number, random: Random): void;
}

/** Adds narrow-band noise of deviation `amplitude` around `frequencyHz`, from a two-pole resonator. */
function addRhythm(samples: Float64Array, frequencyHz: number, amplitude: number, random: Random): void {
  const radius = 0.98;
  const [first, second] = [2 * radius * Math.cos((2 * Math.PI * frequencyHz) / RATE_HZ), -radius * radius];
  const gain = Math.sqrt((3 * (1 + second) * ((1 - second) ** 2 - first ** 2)) / (1 - second));
  for (let index = -100, last = 0, secondLast = 0; index < samples.length; index++) {
    [last, secondLast] = [first * last + second * secondLast + gain * random.drawUniform(-1, 1), last];
    if (index >= 0) samples[index] += amplitude * last;
  }
}

/** A pulse that rises at once and decays. The classes negate or reverse it, so their spectra are equal. */
function addPulse(samples: Float64Array, centre: number, classIndex: number, amplitude: number): void {
  for (let offset = 0; offset < 40; offset++) {
    const index = centre + (classIndex === 2 ? -offset : offset);
    if (index >= 0 && index < samples.length)
      samples[index] += (classIndex === 1 ? -amplitude : amplitude) * Math.exp(-offset / 10);
  }
}

const createRhythmTask = (channelCount: number, length: number, activeCount: number): SyntheticTask => ({
  channelCount,
  length,
  classCount: 3,
  activeChannels: Array.from({ length: activeCount }, (_, index) => channelCount - activeCount + index),
  addSignal(samples, classIndex, channel, random) {
    if (classIndex && channel >= channelCount - activeCount)
      addRhythm(samples, 10 * classIndex + random.drawUniform(-1, 1), 1, random);
  },
});

export const MULTICHANNEL_TASKS: Record<string, SyntheticTask> = {
  'One of five stages, each a band in 8 channels': {
    channelCount: 20,
    length: 7680,
    classCount: 5,
    addSignal(samples, classIndex, channel, random) {
      if ((channel + 3 * classIndex) % 20 < 8)
        addRhythm(samples, [2, 6, 10, 13, 22][classIndex], random.drawUniform(0.1, 0.5), random);
    },
  },
  'A repeated pulse’s shape in 2 channels': {
    channelCount: 12,
    length: 5000,
    classCount: 3,
    activeChannels: [0, 1],
    addSignal(samples, classIndex, channel, random) {
      for (let centre = random.drawInteger(200); centre < samples.length; centre += 150 + random.drawInteger(100))
        addPulse(samples, centre, channel < 2 ? classIndex : 0, 4);
    },
  },
  'A rhythm in 3 channels': createRhythmTask(64, 512, 3),
  'An evoked pulse in 6 channels': {
    channelCount: 64,
    length: 256,
    classCount: 3,
    activeChannels: [0, 1, 2, 3, 4, 5],
    addSignal(samples, classIndex, channel, random) {
      if (channel < 6) addPulse(samples, 120 + random.drawInteger(16), classIndex, 5);
    },
  },
  'A rhythm in 16 channels': createRhythmTask(512, 256, 16),
};

/** Item `i` is of class `i % classCount`. Each channel is autoregressive noise with a random slope and gain. */
export function generateMultichannelSet(task: SyntheticTask, itemCount: number, seed: number): SeriesSet {
  const { channelCount, length, classCount } = task;
  const random = new Random(seed);
  const values = new Float64Array(itemCount * channelCount * length);
  for (let item = 0; item < itemCount; item++) {
    for (let channel = 0; channel < channelCount; channel++) {
      const samples = values.subarray((item * channelCount + channel) * length).subarray(0, length);
      const [pole, gain] = [random.drawUniform(0.85, 0.95), Math.exp(random.drawNormal(0, 0.2))];
      const innovation = Math.sqrt(3 * (1 - pole * pole));
      for (let index = 0, value = random.drawNormal(); index < length; index++)
        samples[index] = value = pole * value + innovation * random.drawUniform(-1, 1);
      task.addSignal(samples, item % classCount, channel, random);
      for (let index = 0; index < length; index++) samples[index] *= gain;
    }
  }
  return {
    ids: Array.from({ length: itemCount }, (_, item) => `${item}`),
    channels: channelCount,
    offsets: new Uint32Array(itemCount + 1).map((_, item) => item * length),
    values,
  };
}
