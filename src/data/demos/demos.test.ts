import { describe, expect, test } from 'vitest';
import { Engine } from '../../engine/engine.ts';
import { PAPER_PIPELINE } from '../../methods/pipeline/pipeline.ts';
import { generateDemoDataset } from './demo.ts';
import { demos } from './index.ts';

describe.each(demos)('$name', (demo) => {
  const { series, classes } = generateDemoDataset(demo);

  test('is reproducible from its seed and contains every class', () => {
    expect(generateDemoDataset(demo).series.values).toEqual(series.values);
    expect(generateDemoDataset(demo, 2).series.values[0]).not.toBe(series.values[0]);
    expect(new Set(classes).size).toBe(demo.classes.length);
  });

  test.each([{}, PAPER_PIPELINE])('can be learned, but not perfectly, by %j', async (pipeline) => {
    const engine = new Engine(series);
    const { items } = await engine.select({ ...pipeline, budget: '5%' });
    const prediction = await engine.predict({
      ...pipeline,
      labels: items.map((item) => ({ id: series.ids[item], label: classes[item] })),
    });
    const accuracy =
      classes.filter((name, item) => name === prediction.classes[prediction.classOf[item]]).length / classes.length;
    expect(accuracy).toBeGreaterThan(0.7);
    expect(accuracy).toBeLessThan(0.995);
  });
});
