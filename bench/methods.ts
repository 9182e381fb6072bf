// Times every method on a small and a large pool, through the library, the command line and the workbench.
import { execFileSync } from 'node:child_process';
import { Engine, type Label, models, type Pipeline, selectors, threads } from 'exemplar';
import { getErrorMessage } from '../src/common/errors.ts';
import { findPipelineConflict } from '../src/methods/pipeline/pipeline.ts';
import { clickButton, importFile, pickBatch, runInWorkbench, waitForText } from './support/browser.ts';
import { generateDataset, writeBenchFile, writeSeriesCsvFile } from './support/inputs.ts';
import { formatMarkdownTable, formatSeconds, measureTime, printMachine, publishResults } from './support/report.ts';

const SERIES_LENGTH = 256;
/** A method whose forecast exceeds this is not run; the forecast is reported instead. */
const MAX_FORECAST_SECONDS = 200;

function createPool(count: number) {
  const { series, classes } = generateDataset('families', count, SERIES_LENGTH);
  const labels = series.ids.flatMap((id, item): Label[] =>
    item % 20 === Math.floor(item / 20) % 20 ? [{ id, label: `${classes[item]}` }] : [],
  );
  const labelsFile = writeBenchFile(
    `labels-${count}.csv`,
    `id,label\n${labels.map(({ id, label }) => `${id},${label}\n`).join('')}`,
  );
  return { series, classes, labels, labelsFile, file: writeSeriesCsvFile(series), budget: count / 20 };
}

type Pool = ReturnType<typeof createPool>;

async function timeInLibrary({ series, labels, budget }: Pool, pipeline: Pipeline): Promise<string> {
  const runMethod = async () => {
    const engine = new Engine(series, threads());
    await (pipeline.selector
      ? engine.select({ ...pipeline, budget })
      : engine.predict({ ...pipeline, labels })
    ).finally(() => engine.close());
  };
  try {
    const seconds =
      pipeline.selector && pipeline.distance ? new Engine(series).forecast({ ...pipeline, budget }).select : 0;
    if (seconds > MAX_FORECAST_SECONDS) return `forecast: ${formatSeconds(seconds)}`;
    return formatSeconds((await measureTime(runMethod, budget < 100 && !pipeline.distance ? 3 : 1)).seconds);
  } catch (error) {
    return /not started/.test(getErrorMessage(error)) ? 'refused' : Promise.reject(error);
  }
}

async function timeOnCommandLine(
  { file, labelsFile, budget }: Pool,
  { selector, model, representation = 'auto' }: Pipeline,
): Promise<string> {
  const args = selector
    ? ['select', '--budget', `${budget}`, '--selector', selector]
    : ['predict', '--labels', labelsFile, '--model', `${model}`];
  const runMethod = () =>
    execFileSync(process.execPath, ['dist/lib/cli.js', ...args, file, '--representation', representation], {
      stdio: 'ignore',
    });
  return formatSeconds((await measureTime(runMethod)).seconds);
}

async function benchmarkMethods(small: Pool, large: Pool): Promise<void> {
  const methods: Pipeline[] = [
    ...selectors.map(({ id }) => ({ selector: id })),
    ...models.map(({ id }) => ({ model: id })),
  ];
  const rows = [];
  for (const method of methods.filter(({ selector }) => selector !== 'margin')) {
    const id = method.selector ?? method.model;
    const pipeline = { ...method, representation: id === 'auto' ? id : 'raw' };
    const dtwPipeline = { ...pipeline, distance: 'dtw' };
    const row = [`${method.selector ? 'Selector' : 'Model'} \`${id}\``];
    for (const timeMethod of [timeInLibrary, timeOnCommandLine])
      for (const pool of [small, large]) row.push(await timeMethod(pool, pipeline));
    for (const pool of [small, large])
      row.push(findPipelineConflict(dtwPipeline) || id === 'auto' ? '' : await timeInLibrary(pool, dtwPipeline));
    console.log(row.join(' | '));
    rows.push(row);
  }
  publishResults(
    'speed',
    'methods',
    formatMarkdownTable(
      ['', 'Library, 200', '10,000', 'Command line, 200', '10,000', 'Library with DTW, 200', '10,000'],
      rows,
    ),
  );
}

/** Times the selection round at 500 labels, reached in rounds of 25. */
async function benchmarkRounds({ series, classes }: Pool): Promise<void> {
  const rows = [];
  for (const model of ['svm', 'svm-lrt']) {
    const pipeline = { selector: 'margin', model, representation: 'raw' };
    const engine = new Engine(series, threads());
    const labels: Label[] = [];
    let seconds = 0;
    for (let round = 0; round <= 20; round++) {
      const roundTiming = await measureTime(() =>
        engine.select({ ...pipeline, selector: round ? 'margin' : 'random', budget: 25, labels }),
      );
      if (round < 20)
        labels.push(
          ...roundTiming.result.items.map((item) => ({ id: series.ids[item], label: `${classes[item]}`, round })),
        );
      ({ seconds } = roundTiming);
    }
    const coldTiming = await measureTime(() =>
      new Engine(series, threads()).select({ ...pipeline, budget: 25, labels }),
    );
    rows.push([`\`${model}\``, formatSeconds(seconds), formatSeconds(coldTiming.seconds)]);
  }
  publishResults(
    'speed',
    'rounds',
    formatMarkdownTable(['Model', 'One round', 'On a new engine, which replays all 20'], rows),
  );
}

async function benchmarkWorkbench(...pools: Pool[]): Promise<void> {
  const columns: Record<string, string>[] = [];
  for (const { file, budget } of pools) {
    const times: Record<string, string> = {};
    const timeStep = async (step: string, runStep: () => Promise<unknown>) =>
      Object.assign(times, { [step]: formatSeconds((await measureTime(runStep)).seconds) });
    await runInWorkbench(async (page) => {
      const start = performance.now();
      await timeStep('Read, preview and store the file', () => importFile(page, file));
      await page.getByLabel('How many will you label?').fill(`${budget}`);
      await timeStep('Pick 5% with Auto', () => pickBatch(page));
      times['**From the file to the first batch**'] = formatSeconds((performance.now() - start) / 1000);
      await timeStep('Twenty labels by key, until saved', async () => {
        for (let key = 0; key < 20; key++) await page.keyboard.press(`${(key % 5) + 1}`);
        await waitForText(page, 'Saved');
      });
      await timeStep('Label the rest', () =>
        clickButton(page, 'Label the rest').then(() => waitForText(page, 'Compared by')),
      );
      await page.getByRole('link', { name: 'Export' }).click();
      await timeStep('Export', () => Promise.all([page.waitForEvent('download'), clickButton(page, 'Download CSV')]));
      await timeStep('Reload', () => page.reload().then(() => waitForText(page, 'Download CSV')));
    });
    columns.push(times);
  }
  const demoTiming = await runInWorkbench((page) =>
    measureTime(async () => {
      await page.getByRole('link', { name: 'Compare with random: Machine vibration' }).dispatchEvent('click');
      await page.waitForFunction(() =>
        /^\d+ trials/.test(document.querySelector('[data-testid=trials]')?.textContent ?? ''),
      );
    }),
  );
  const rows = Object.keys(columns[0]).map((step) => [step, ...columns.map((times) => times[step])]);
  const demoSummary = `From one click on the largest demo, the comparison with random is complete in ${formatSeconds(demoTiming.seconds)}.`;
  publishResults(
    'speed',
    'workbench',
    `${formatMarkdownTable(['In Chromium', ...pools.map(({ series }) => series.ids.length.toLocaleString('en'))], rows)}\n\n${demoSummary}`,
  );
}

printMachine();
const [small, large] = [200, 10_000].map(createPool);
const parts = {
  methods: () => benchmarkMethods(small, large),
  rounds: () => benchmarkRounds(large),
  workbench: () => benchmarkWorkbench(small, createPool(1000), large),
};
const requestedParts = process.argv.slice(2).filter((argument) => argument in parts);
for (const [name, runPart] of Object.entries(parts))
  if (!requestedParts.length || requestedParts.includes(name)) await runPart();
