import type { Random } from '../../numerics/random.ts';
import { type Demo, evaluateGaussian } from './demo.ts';

const RATE_HZ = 8000;
const SAMPLE_COUNT = 192;

/** An insect crossing a light beam: wingbeat harmonics under a Gaussian envelope, centred on the strongest stroke. */
function createWingbeatSignal(
  meanFrequencyHz: number,
  deviationHz: number,
  harmonics: readonly number[],
  random: Random,
): (sample: number) => number {
  const frequency = random.drawNormal(meanFrequencyHz, deviationHz);
  const amplitudes = harmonics.map((amplitude) => amplitude * Math.exp(random.drawNormal(0, 0.22)));
  const phases = harmonics.map((_, order) => random.drawNormal(0.5 * order, 0.3));
  const [middle, width] = [random.drawNormal(0, 0.0012), random.drawUniform(0.003, 0.0058)];
  const gain = 0.5 * Math.exp(random.drawNormal(0, 0.2));
  const noise = random.drawUniform(0.01, 0.035);
  return (sample) => {
    const time = (sample - SAMPLE_COUNT / 2) / RATE_HZ;
    const harmonicSum = amplitudes.reduce(
      (total, amplitude, order) =>
        total + amplitude * Math.cos(2 * Math.PI * frequency * (order + 1) * time + phases[order]),
      0,
    );
    return gain * evaluateGaussian(time, middle, width) * harmonicSum + random.drawNormal(0, noise);
  };
}

export const wingbeats: Demo = {
  id: 'wingbeats',
  name: 'Wingbeats',
  about: 'Insects crossing an optical sensor. Species overlap in pitch.',
  idPrefix: 'clip',
  count: 900,
  length: SAMPLE_COUNT,
  classes: [
    {
      name: 'Aedes female',
      hint: 'Quick, smooth strokes',
      share: 0.3,
      draw: (random) => createWingbeatSignal(490, 35, [1, 0.22, 0.08], random),
    },
    {
      name: 'Culex female',
      hint: 'Slower, smooth strokes',
      share: 0.28,
      draw: (random) => createWingbeatSignal(360, 32, [1, 0.28, 0.08], random),
    },
    {
      name: 'Anopheles female',
      hint: 'Strokes with a second peak',
      share: 0.2,
      draw: (random) => createWingbeatSignal(430, 38, [0.8, 0.6, 0.2], random),
    },
    {
      name: 'Aedes male',
      hint: 'The densest strokes',
      share: 0.14,
      draw: (random) => createWingbeatSignal(680, 55, [0.8, 0.2, 0.05], random),
    },
    {
      name: 'House fly',
      hint: 'A few broad, ragged strokes',
      share: 0.08,
      draw: (random) => createWingbeatSignal(190, 22, [1, 0.5, 0.35, 0.2], random),
    },
  ],
};
