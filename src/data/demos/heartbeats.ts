import type { Random } from '../../numerics/random.ts';
import { type Demo, evaluateGaussian } from './demo.ts';

const RATE_HZ = 250;
const PEAK_SAMPLE = 70;

/** Seconds from the R peak, width in seconds, height in millivolts. */
type Wave = readonly [at: number, width: number, height: number];

const P: Wave = [-0.17, 0.022, 0.16];
const QRS: Wave[] = [
  [-0.028, 0.008, -0.12],
  [0, 0.011, 1.15],
  [0.028, 0.009, -0.26],
];
const T: Wave = [0.26, 0.045, 0.32];

/** A sum of Gaussian waves (McSharry et al. 2003), with the variation and interference of a Holter lead. */
function createBeatSignal(waves: readonly Wave[], random: Random): (sample: number) => number {
  const timeScale = random.drawNormal(1, 0.06);
  const gain = Math.exp(random.drawNormal(0, 0.15));
  const jitter = random.drawNormal(0, 0.004);
  const perturbedWaves = waves.map(
    ([offsetSeconds, width, height]): Wave => [
      offsetSeconds * timeScale + jitter,
      width * random.drawNormal(1, 0.1),
      height * gain * random.drawNormal(1, 0.14),
    ],
  );
  const [wander, wanderPhase] = [random.drawUniform(0, 0.07), random.drawUniform(0, 7)];
  const [hum, humPhase] = [random.drawUniform(0, 0.012), random.drawUniform(0, 7)];
  const noise = random.drawUniform(0.006, 0.025);
  return (sample) => {
    const time = (sample - PEAK_SAMPLE) / RATE_HZ;
    const cardiacSignal = perturbedWaves.reduce(
      (total, [offsetSeconds, width, height]) => total + height * evaluateGaussian(time, offsetSeconds, width),
      0,
    );
    return (
      cardiacSignal +
      wander * Math.sin(2.5 * time + wanderPhase) +
      hum * Math.sin(100 * Math.PI * time + humPhase) +
      random.drawNormal(0, noise)
    );
  };
}

function drawVentricularWaves(random: Random): Wave[] {
  const sign = random.drawUniform() < 0.65 ? 1 : -1;
  return [
    [0, 0.032, 1.3 * sign],
    [0.075, 0.025, -0.3 * sign],
    [0.27, 0.06, -0.5 * sign],
  ];
}

const scaleWaves = (waves: readonly Wave[], factor: number) =>
  waves.map(([offsetSeconds, width, height]): Wave => [offsetSeconds, width, height * factor]);

export const heartbeats: Demo = {
  id: 'heartbeats',
  name: 'Heartbeats',
  about: 'Single ECG beats. Most are normal, and the rare ones matter.',
  idPrefix: 'beat',
  count: 1200,
  length: 180,
  classes: [
    {
      name: 'Normal',
      hint: 'Small bump, narrow spike, round wave',
      share: 0.6,
      // Some have a low P or T wave, and so resemble an atrial or a fusion beat.
      draw: (random) =>
        createBeatSignal(
          [...scaleWaves([P], random.drawUniform(0.1, 1.3)), ...QRS, ...scaleWaves([T], random.drawUniform(0.4, 1.2))],
          random,
        ),
    },
    {
      name: 'Ventricular',
      hint: 'Wide swing, then a wave the other way',
      share: 0.13,
      draw: (random) => createBeatSignal(drawVentricularWaves(random), random),
    },
    {
      name: 'Atrial premature',
      hint: 'Narrow spike, with a dip for the first bump',
      share: 0.12,
      draw: (random) =>
        createBeatSignal(
          [[-0.28, 0.04, random.drawUniform(0, 0.15)], [-0.13, 0.02, random.drawUniform(-0.16, 0)], ...QRS, T],
          random,
        ),
    },
    {
      name: 'Branch block',
      hint: 'A spike with two peaks',
      share: 0.1,
      draw: (random) =>
        createBeatSignal(
          [
            P,
            [-0.004, 0.013, 0.85],
            [0.042, 0.014, random.drawUniform(0.3, 0.85)],
            [0.27, 0.05, random.drawUniform(-0.25, 0.15)],
          ],
          random,
        ),
    },
    {
      name: 'Fusion',
      hint: 'A spike on a wide base, and a flat wave',
      share: 0.05,
      draw(random) {
        const ventricularFraction = random.drawUniform(0.08, 0.55);
        return createBeatSignal(
          [
            P,
            ...scaleWaves([...QRS, T], 1 - ventricularFraction),
            ...scaleWaves(
              [
                [0, 0.032, 1.3],
                [0.27, 0.06, -0.5],
              ],
              ventricularFraction,
            ),
          ],
          random,
        );
      },
    },
  ],
};
