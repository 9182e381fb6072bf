import { Random } from '../../numerics/random.ts';
import { seriesFromRows } from '../series/from-rows.ts';
import type { Dataset } from '../series/series-set.ts';

export interface DemoClass {
  readonly name: string;
  /** How a non-specialist can recognize the class. */
  readonly hint: string;
  readonly share: number;
  /** One series, as a function of the sample index. */
  draw(random: Random): (sample: number) => number;
}

/** A synthetic data set, with ground truth. */
export interface Demo {
  readonly id: string;
  readonly name: string;
  readonly about: string;
  readonly idPrefix: string;
  readonly count: number;
  readonly length: number;
  readonly classes: readonly DemoClass[];
}

export function evaluateGaussian(x: number, centre: number, width: number): number {
  return Math.exp(-0.5 * ((x - centre) / width) ** 2);
}

/** Four decimals, as an instrument would give. It also hides the last-digit differences between engines' `Math.sin`. */
export function drawSeries(demo: Demo, demoClass: DemoClass, random: Random): Float64Array {
  const signal = demoClass.draw(random);
  return new Float64Array(demo.length).map((_, sample) => Math.round(signal(sample) * 1e4) / 1e4 + 0);
}

export function generateDemoDataset(demo: Demo, seed = 1): Required<Pick<Dataset, 'series' | 'classes'>> {
  const random = new Random(seed);
  const classFractions = demo.classes.map(({ share }) => share);
  const itemClasses = Array.from(
    { length: demo.count },
    () => demo.classes[random.drawWeightedIndices(classFractions, 1)[0]],
  );
  const ids = itemClasses.map((_, item) => `${demo.idPrefix}-${String(item + 1).padStart(4, '0')}`);
  return {
    series: seriesFromRows(
      itemClasses.map((demoClass) => drawSeries(demo, demoClass, random)),
      ids,
    ),
    classes: itemClasses.map(({ name }) => name),
  };
}
