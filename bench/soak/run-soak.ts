import { getErrorMessage } from '../../src/common/errors.ts';
import { RecordingScenario } from './recording-scenario.ts';
import type { SoakCounts } from './scenario.ts';
import { TableScenario } from './table-scenario.ts';

interface SoakOptions {
  kills: number;
  seed: number;
  /** Of the table. */
  seriesCount: number;
  /** Of the recording. It must be a multiple of 500. */
  sampleCount: number;
}

/** Kills the browser during each phase in turn, and checks the profile after each kill. Stops at the first broken project. */
export async function runSoakTest(
  url: string,
  { kills, seed, seriesCount, sampleCount }: SoakOptions,
  onKill?: (killCount: number) => void,
): Promise<Record<string, SoakCounts>> {
  const table = new TableScenario(url, seed, seriesCount);
  const recording = new RecordingScenario(url, seed, sampleCount);
  const phases = [
    { name: 'importing', scenario: table, kill: () => table.killWhileImporting() },
    { name: 'labeling', scenario: table, kill: () => table.killWhileLabeling() },
    { name: 'training', scenario: table, kill: () => table.killWhileTraining() },
    { name: 'segmenting', scenario: recording, kill: () => recording.killWhileSegmenting() },
    { name: 'migrating', scenario: recording, kill: () => recording.killWhileMigrating() },
  ].map((phase) => ({ ...phase, counts: { kills: 0, interruptedCount: 0, checked: 0, lost: 0, broken: 0 } }));
  try {
    for (const scenario of [table, recording]) await scenario.prepareProject();
    for (let killIndex = 0; killIndex < kills; killIndex++) {
      const { name, scenario, kill, counts } = phases[killIndex % phases.length];
      counts.interruptedCount += Number(await kill());
      counts.kills++;
      try {
        await scenario.restartAndCheck(counts);
      } catch (error) {
        console.error(`After kill ${killIndex + 1}, while ${name}: ${getErrorMessage(error)}`);
        counts.broken++;
        break;
      }
      onKill?.(killIndex + 1);
    }
  } finally {
    for (const { browser } of [table, recording]) await browser.kill();
  }
  return Object.fromEntries(phases.map(({ name, counts }) => [name, counts]));
}
