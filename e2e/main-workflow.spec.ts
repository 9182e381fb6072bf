import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDemoDataset } from '../src/data/demos/demo.ts';
import { heartbeats } from '../src/data/demos/heartbeats.ts';
import { getChannel } from '../src/data/series/series-set.ts';
import {
  formatCsvRows,
  hasPublicData,
  PUBLIC_DATA,
  parseCsvRows,
  runCli,
  writeTempFile,
} from '../test/support/files.ts';
import {
  expect,
  expectLabeled,
  exportCsv,
  getButton,
  getFocusedId,
  goToScreen,
  pickSeries,
  pressKeys,
  reloadWhenSaved,
  test,
} from './support/workbench.ts';

/** Labels the focused item as `trueClass`. `classes` lists the project's existing classes in shortcut-key order. */
async function labelFocused(page, trueClass, classes) {
  const slot = classes.indexOf(trueClass);
  if (slot >= 0) return pressKeys(page, `${slot < 10 ? '' : 'Shift+'}Digit${(slot + 1) % 10}`);
  await pressKeys(page, 'c');
  await page.getByLabel('Class name').pressSequentially(trueClass);
  await pressKeys(page, 'Enter');
  classes.push(trueClass);
}

async function runWorkflow(page, { file, truthOf: trueClassById, classes }) {
  await page.getByLabel('Selector').selectOption('ward');
  await page.getByLabel('Compare by').selectOption('raw');
  await page.getByRole('radio', { name: 'Percent' }).check();
  await pickSeries(page, '10');

  const picks = parseCsvRows(
    runCli('select', file, '--budget', '10%', '--selector', 'ward', '--representation', 'raw').stdout,
  );
  expect(picks).toHaveLength(trueClassById.size / 10);
  for (const [position, [id, representedCount]] of picks.entries()) {
    if (position === 20) await reloadWhenSaved(page);
    await expect(getFocusedId(page)).toHaveText(id);
    await expect(page.getByRole('region', { name: 'Focused series' })).toContainText(
      `stands for ${representedCount} series`,
    );
    await labelFocused(page, trueClassById.get(id), classes);
  }
  await reloadWhenSaved(page);
  await expectLabeled(page, picks.length);

  const labels = writeTempFile(
    'labels.csv',
    formatCsvRows([['id', 'label'], ...picks.map(([id]) => [id, trueClassById.get(id)])]),
  );
  for (const [model, name] of [
    ['1nn', 'Nearest neighbour (1NN)'],
    ['self-training', 'Self-training'],
  ]) {
    await goToScreen(page, 'Train');
    await page.getByLabel('Model').selectOption(model);
    await getButton(page, /^Train on/).click();
    await expect(page.getByRole('definition').filter({ hasText: name })).toBeVisible();

    const expected = runCli('predict', file, '--labels', labels, '--model', model, '--representation', 'raw').stdout;
    const predictions = parseCsvRows(expected).filter(([, , source]) => source === 'model');
    const correctCount = predictions.filter(([id, label]) => label === trueClassById.get(id)).length;
    await expect(page.getByRole('main')).toContainText(`${((100 * correctCount) / predictions.length).toFixed(1)}%`);
    await expect(page.getByRole('region', { name: 'Confusion matrix' })).toBeVisible();

    await reloadWhenSaved(page);
    const csv = await exportCsv(page);
    expect(csv).toBe(expected);
    expect(parseCsvRows(csv).map(([id]) => id)).toEqual([...trueClassById.keys()]);
  }
}

test('FaceAll, from the file to an export equal to the command line’s', async ({ page }) => {
  test.skip(!hasPublicData, 'The public data sets are absent.');
  const file = join(PUBLIC_DATA, 'ucr/FaceAll/FaceAll_TRAIN.tsv');
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  await page.locator('input[type=file]').first().setInputFiles(file);
  await getButton(page, 'Create project').click();
  await runWorkflow(page, {
    file,
    truthOf: new Map(lines.map((line, row) => [String(row + 1), line.split('\t')[0]])),
    classes: [],
  });
});

test('a demo, from one click to an export equal to the command line’s', async ({ page }) => {
  const { series, classes } = generateDemoDataset(heartbeats);
  const header = ['id', ...Array.from({ length: heartbeats.length }, (_, index) => `t${index}`)];
  const file = writeTempFile(
    'demo.csv',
    formatCsvRows([header, ...series.ids.map((id, item) => [id, ...getChannel(series, item, 0)])]),
  );
  await getButton(page, 'Label it: Heartbeats').click();
  await expect(page.getByRole('banner')).toContainText('Synthetic');
  const trueClassById = new Map(series.ids.map((id, item) => [id, classes[item]]));
  await runWorkflow(page, { file, truthOf: trueClassById, classes: heartbeats.classes.map(({ name }) => name) });
});
