import { expect, test } from 'vitest';
import { resolveSettings } from '../../src/common/method.ts';
import { ignoreProgress } from '../../src/common/parallel.ts';
import { seriesFromRows } from '../../src/data/series/from-rows.ts';
import { svm as svmModel } from '../../src/methods/models/svm.ts';
import { svmLrt } from '../../src/methods/models/svm-lrt.ts';
import { pca } from '../../src/methods/representations/pca.ts';
import { getPointRow } from '../../src/numerics/points.ts';
import { computeKernelMatrix } from '../../src/numerics/svm/kernel.ts';
import { computeDecisionValues } from '../../src/numerics/svm/machines.ts';
import { expectClose } from '../support/close.ts';
import { createPoints, createSpace } from '../support/pools.ts';
import { lowRank, svm } from './answers.json';

function trainModel(model, space, classes, rounds, settings) {
  const labeled = space.allRows.slice(0, classes.length);
  const training = {
    space,
    labeled,
    classOf: Int32Array.from(classes),
    round: Int32Array.from(rounds),
    classes: new Set(classes).size,
    progress: ignoreProgress,
  };
  return model.fit(training, resolveSettings(model, settings));
}

const TRAINING_MODES = [
  ['at once', 0, () => 0],
  ['warm, over nine rounds', 0, (_, row) => Math.floor(row / 10)],
  ['on an offset of 100,000', 1e5, () => 0],
];

test.each(svm.flatMap((reference) => TRAINING_MODES.map((mode) => [reference.settings, ...mode, reference])))(
  "%o, trained %s, has LIBSVM's decision values",
  async (settings, _, offset, getRound, reference) => {
    const [pool, unseen] = [reference.pool, reference.unseen].map((rows) =>
      rows.map((row) => row.map((value) => value + offset)),
    );
    const space = createSpace(pool);
    const state = await trainModel(svmModel, space, reference.classOf, pool.map(getRound), settings);
    const kernel = computeKernelMatrix(state.kernel, space.points, createPoints(unseen));
    const kernelRows = pool.map((_, row) => getPointRow(kernel, row));
    const inLibsvmOrder = state.machines.toSorted((a, b) => a.pair[0] - b.pair[0]);
    expectClose(
      inLibsvmOrder.flatMap((machine) => [...computeDecisionValues(machine, kernelRows, unseen.length)]),
      reference.decisions.flat(),
      1e-3,
      1,
    );
    const { classOf, confidence } = await svmModel.classify(state, space, createPoints(unseen), ignoreProgress);
    // Where the votes tie, LIBSVM takes the first class and we take the wider margin.
    const isUntied = (_, point) => confidence[point] > 0.5;
    expect([...classOf].filter(isUntied)).toEqual(reference.classes.filter(isUntied));
  },
);

test('P, composed over three rounds, and the SVM after it equal the algorithms run with NumPy and LIBSVM', async () => {
  const space = createSpace(lowRank.pool);
  const rows = [...Array(30).keys()];
  const state = await trainModel(
    svmLrt,
    space,
    rows.map((row) => row % 2),
    rows.map((row) => (row >= 6) + (row >= 16)),
    { c: 5, gamma: 0.3, passes: 2, steps: 8 },
  );
  expectClose(state.transform.values, lowRank.transform.flat(), 1e-7, 1);
  expectClose(await svmLrt.margins(state, space, ignoreProgress), lowRank.margins, 1e-3, 1);
});

test("principal components are scikit-learn's, but for their signs", async () => {
  const series = seriesFromRows(lowRank.pool);
  const points = await pca.transform(series, pca.fit(series, resolveSettings(pca, { variance: 90 })).state);
  expectClose(points.values.map(Math.abs), lowRank.principal.flat(), 1e-6, 1);
});
