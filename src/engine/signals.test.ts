import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasPublicData, PUBLIC_DATA } from '../../test/support/files.ts';
import { createWfdbFiles, generateClips, generateEcg } from '../../test/support/signals.ts';
import { readSeries } from '../io/import/read.ts';
import { loadFiles } from '../platform/node/files.ts';
import { Engine } from './engine.ts';

async function predictClassNames(series, truth, budget, apply?) {
  const engine = new Engine(series);
  const labels = (await engine.select({ budget })).items.map((item) => ({ id: series.ids[item], label: truth[item] }));
  const { classes, classOf } = await engine.predict({ labels, apply });
  return Array.from(classOf, (classIndex) => classes[classIndex]);
}

it('identifies early beats by their intervals alone, and finds the rare wide ones', async () => {
  const ecg = generateEcg({ count: 900 });
  const { series } = await readSeries(createWfdbFiles('r', ecg), { cut: 'beats' });
  const truth = ecg.beats.map(({ kind }) => kind);
  expect(await predictClassNames(series, truth, 15)).toEqual(truth);
});

it('classifies sounds by pitch and by contour, at any rate, also in new clips', async () => {
  const [clips, later] = [generateClips(120), generateClips(60, 2)];
  const [pool, unseen] = [await readSeries(clips), await readSeries(later)];
  const predicted = await predictClassNames(
    pool.series,
    clips.map(({ kind }) => kind),
    16,
    unseen.series,
  );
  expect(predicted.filter((kind, item) => kind === later[item].kind).length).toBeGreaterThanOrEqual(57);
});

describe.skipIf(!hasPublicData)('public signals', () => {
  it('finds the beats of MIT-BIH 100, and its rare ones from 30 labels', async () => {
    const { series, classes } = await readSeries(await loadFiles([join(PUBLIC_DATA, 'formats/wfdb/100.hea')]), {
      cut: 'beats',
    });
    expect(classes.filter(Boolean).length).toBeGreaterThanOrEqual(0.995 * Math.max(2273, classes.length));
    const predicted = await predictClassNames(series, classes, 30);
    const countFound = (name) =>
      predicted.filter((className, item) => className === name && classes[item] === name).length;
    expect([
      countFound('V'),
      countFound('A') >= 30,
      predicted.filter((className, item) => className !== 'N' && className !== classes[item]).length <= 5,
    ]).toEqual([1, true, true]);
  });

  it('classifies mosquitoes from a fifth of their clips', async () => {
    const { series, classes } = await readSeries(await loadFiles([join(PUBLIC_DATA, 'audio/wingbeats')]));
    const correctCount = (await predictClassNames(series, classes, 61)).filter(
      (className, item) => className === classes[item],
    ).length;
    expect((correctCount - 61) / (306 - 61)).toBeGreaterThan(0.6);
  });
});
