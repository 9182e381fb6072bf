import type { Random } from '../../numerics/random.ts';
import type { Demo } from './demo.ts';

const SAMPLES_PER_TURN = 64;

/** The signal that a fault adds at shaft `angle` (radians), for a `severity` up to 1. */
type Fault = (angle: number, severity: number) => number;

/** Four turns of a pump's shaft from a tachometer pulse: residual imbalance, blade-pass tone, noise and a fault. */
function createVibrationSignal(fault: Fault, random: Random): (sample: number) => number {
  const speed = random.drawNormal(1, 0.008);
  const phase = random.drawNormal(0, 0.3);
  const severity = random.drawUniform(0.25, 1);
  const [residual, bladeAmplitude, bladePhase] = [
    random.drawUniform(0.2, 0.45),
    random.drawUniform(0.03, 0.12),
    random.drawUniform(0, 7),
  ];
  const noise = random.drawUniform(0.04, 0.09);
  return (sample) => {
    const angle = (2 * Math.PI * speed * sample) / SAMPLES_PER_TURN + phase;
    return (
      residual * Math.sin(angle) +
      bladeAmplitude * Math.sin(7 * angle + bladePhase) +
      fault(angle, severity) +
      random.drawNormal(0, noise)
    );
  };
}

/** A damped oscillation of the housing for each ball that passes the defect, 3.05 times per revolution. */
function computeBearingImpacts(angle: number, severity: number): number {
  const angleSinceImpact = (angle + 2 * Math.PI) % ((2 * Math.PI) / 3.05);
  return 1.7 * severity * Math.exp(-2.6 * angleSinceImpact) * Math.sin(17 * angleSinceImpact);
}

export const vibration: Demo = {
  id: 'vibration',
  name: 'Machine vibration',
  about: 'Four turns of a pump’s shaft. Faults range from faint to plain.',
  idPrefix: 'window',
  count: 1000,
  length: 4 * SAMPLES_PER_TURN,
  classes: [
    { name: 'Healthy', hint: 'Four low waves', share: 0.45, draw: (random) => createVibrationSignal(() => 0, random) },
    {
      name: 'Imbalance',
      hint: 'Four tall waves',
      share: 0.18,
      draw: (random) => createVibrationSignal((angle, severity) => 0.8 * severity * Math.sin(angle), random),
    },
    {
      name: 'Misalignment',
      hint: 'Two peaks in each wave',
      share: 0.15,
      draw: (random) => createVibrationSignal((angle, severity) => 0.55 * severity * Math.sin(2 * angle + 1), random),
    },
    {
      name: 'Bearing fault',
      hint: 'Sharp, ringing knocks',
      share: 0.14,
      draw: (random) => createVibrationSignal(computeBearingImpacts, random),
    },
    {
      name: 'Looseness',
      hint: 'A tall peak on every second wave',
      share: 0.08,
      draw: (random) =>
        createVibrationSignal(
          (angle, severity) => 1.3 * severity * Math.max(0, Math.sin(angle / 2 + 0.8)) ** 12,
          random,
        ),
    },
  ],
};
