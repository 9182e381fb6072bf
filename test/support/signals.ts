import { Random } from '../../src/numerics/random.ts';

const evaluateGaussian = (position, centre, width) => Math.exp(-0.5 * ((position - centre) / width) ** 2);

/** A synthetic ECG with its true beats: `N`ormal, early `A`trial ones of the same shape, and wide `V`entricular ones. */
export function generateEcg({ rate = 250, count = 400, seed = 1 } = {}) {
  const random = new Random(seed);
  const beats = [];
  for (let i = 0, time = 0; i < count; i++) {
    const kind = i % 150 === 99 ? 'V' : i % 37 === 20 ? 'A' : 'N';
    time += kind === 'N' ? random.drawNormal(beats.at(-1)?.kind === 'V' ? 1.1 : 0.82, 0.025) : 0.58;
    beats.push({ kind, sample: Math.round(time * rate) });
  }
  const values = new Float64Array(beats.at(-1).sample + rate).map(() => random.drawNormal(0, 0.015));
  for (const { kind, sample } of beats) {
    const waves =
      kind === 'V'
        ? [
            [0, 0.03, -1.4],
            [0.26, 0.06, 0.55],
          ]
        : [
            [-0.16, 0.022, 0.15],
            [0, 0.011, 1.1],
            [0.028, 0.009, -0.25],
            [0.25, 0.045, 0.35],
          ];
    for (let index = sample - Math.round(0.3 * rate); index < sample + 0.5 * rate; index++)
      for (const [centre, width, height] of waves)
        values[index] += height * evaluateGaussian((index - sample) / rate, centre, width);
  }
  return { values, beats, rate };
}

/** A WFDB record in format 16. */
export function createWfdbFiles(name, { values, rate }) {
  return [
    {
      name: `${name}.hea`,
      bytes: Buffer.from(`${name} 1 ${rate} ${values.length}\n${name}.dat 16 200/mV 16 0 0 0 0 II\n`),
    },
    { name: `${name}.dat`, bytes: Buffer.from(Int16Array.from(values, (value) => Math.round(200 * value)).buffer) },
  ];
}

/** 16-bit PCM. */
export function encodeWav(channels, rate) {
  const samples = new Int16Array(channels.length * channels[0].length).map((_, index) =>
    Math.round(32_767 * channels[index % channels.length][Math.floor(index / channels.length)]),
  );
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  const words = {
    4: 36 + samples.byteLength,
    16: 16,
    20: 1 + (channels.length << 16),
    24: rate,
    28: 2 * rate * channels.length,
    32: 2 * channels.length + (16 << 16),
    40: samples.byteLength,
  };
  for (const [byteOffset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(byteOffset));
  return Buffer.concat([header, Buffer.from(samples.buffer)]);
}

const PITCHES = {
  low: () => 300,
  high: () => 520,
  rising: (fraction) => 300 + 500 * fraction,
  falling: (fraction) => 800 - 500 * fraction,
};

/** Synthetic calls of four kinds, at mixed rates, lengths and levels. Two differ only in their pitch contour. */
export function generateClips(count, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, i) => {
    const [kind, getPitch] = Object.entries(PITCHES)[i % 4];
    const rate = [8000, 11_025, 22_050][random.drawInteger(3)];
    const [seconds, gain, tuning] = [
      random.drawUniform(0.3, 0.6),
      random.drawUniform(0.1, 0.4),
      random.drawNormal(1, 0.04),
    ];
    let phase = 0;
    const values = new Float64Array(Math.round(seconds * rate)).map((_, index) => {
      const fraction = index / rate / seconds;
      phase += (2 * Math.PI * tuning * getPitch(fraction)) / rate;
      return (
        gain * Math.sin(Math.PI * fraction) * (Math.sin(phase) + 0.4 * Math.sin(2 * phase)) + random.drawNormal(0, 0.01)
      );
    });
    return {
      kind,
      name: `trap ${1 + (i % 3)}/clip ${seed}-${i}.wav`,
      bytes: encodeWav(i % 10 ? [values] : [values, values], rate),
    };
  });
}
