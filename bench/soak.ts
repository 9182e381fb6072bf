// Kills the browser at random moments, and counts the labels that were shown as saved and then lost.

import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { formatCount } from '../src/common/text-format.ts';
import { runSoakTest } from './soak/run-soak.ts';
import { SOAK_LENGTH } from './soak/table-scenario.ts';
import { runInWorkbench } from './support/browser.ts';
import { formatMarkdownTable, printMachine, publishResults } from './support/report.ts';

const SERIES_COUNT = 10_000;
const SAMPLE_COUNT = 5_000_000;

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];

printMachine();
const countsByPhase = await runInWorkbench((page) =>
  runSoakTest(page.url(), { kills, seed, seriesCount: SERIES_COUNT, sampleCount: SAMPLE_COUNT }, (killCount) =>
    console.log(`Kill ${killCount} of ${kills} is checked.`),
  ),
);
const table = formatMarkdownTable(
  ['Killed while', 'Kills', 'Midway', 'Labels checked', 'Labels lost', 'Projects broken'],
  Object.entries(countsByPhase).map(([phase, counts]) => [
    phase,
    ...[counts.kills, counts.interruptedCount, counts.checked, counts.lost, counts.broken].map(formatCount),
  ]),
);
const setting = `${formatCount(SERIES_COUNT)} series of ${SOAK_LENGTH} samples, a recording of ${formatCount(SAMPLE_COUNT)} samples, ${kills} kills and seed ${seed}, on ${availableParallelism()} cores`;
publishResults('saving', 'soak', `\n${table}\n\nWith ${setting}.\n`);
if (Object.values(countsByPhase).some(({ lost, broken }) => lost || broken)) process.exitCode = 1;
