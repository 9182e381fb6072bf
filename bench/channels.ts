// Measures Auto's accuracy under its feature budget, on synthetic classes that show in a few channels or in a band.
import { Engine, type Pipeline, threads } from 'exemplar';
import { PAPER_PIPELINE } from '../src/methods/pipeline/pipeline.ts';
import { computeMean, findIndices } from '../src/numerics/arrays.ts';
import { generateMultichannelSet, MULTICHANNEL_TASKS } from './support/multichannel-sets.ts';
import { formatMarkdownTable, publishResults } from './support/report.ts';

const ITEM_COUNT = 200;
const BUDGET = 30;

async function measureAccuracy(engine: Engine, classCount: number, pipeline: Pipeline): Promise<string> {
  const getClass = (item: number) => `${item % classCount}`;
  const { items } = await engine.select({ ...pipeline, budget: BUDGET });
  const labels = items.map((item) => ({ id: engine.series.ids[item], label: getClass(item) }));
  const { classes, classOf, source } = await engine.predict({ ...pipeline, labels });
  const unlabeled = findIndices(ITEM_COUNT, (item) => !source[item]);
  return computeMean(unlabeled.map((item) => Number(classes[classOf[item]] === getClass(item)))).toFixed(2);
}

const rows: string[][] = [];
for (const [name, task] of Object.entries(MULTICHANNEL_TASKS)) {
  const { channelCount, length, classCount, activeChannels } = task;
  const engine = new Engine(generateMultichannelSet(task, ITEM_COUNT, 1), threads());
  const modelChannels = activeChannels?.map((channel) => `${channel + 1}`);
  const row = [name, `${channelCount} x ${length.toLocaleString('en')}`];
  for (const pipeline of [PAPER_PIPELINE, { representation: 'spectrum', settings: { bands: 32 } }, {}])
    row.push(await measureAccuracy(engine, classCount, pipeline));
  rows.push([...row, modelChannels ? await measureAccuracy(engine, classCount, { modelChannels }) : '']);
  engine.close();
}
const header = ['The class is', 'Shape', 'The paper’s advice', 'Band powers', 'Auto', 'Auto, chosen channels'];
publishResults('auto', 'channels', formatMarkdownTable(header, rows));
