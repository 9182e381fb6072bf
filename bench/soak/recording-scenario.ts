// Kills the browser while a recording's project is segmented again, and while it is migrated from database 2.

import { createHash } from 'node:crypto';
import type { Page } from '@playwright/test';
import { channelsOf } from '../../src/data/series/series-set.ts';
import { toByteSource } from '../../src/io/source.ts';
import { Random } from '../../src/numerics/random.ts';
import { readProjectFile } from '../../src/project/file/project-file.ts';
import { clickButton, waitForText } from '../support/browser.ts';
import { measureTime } from '../support/report.ts';
import { KillableBrowser } from './killable-browser.ts';
import { createReleasedSamples, RELEASED_PROJECT, writeReleasedDatabase } from './released-database.ts';
import {
  countLostLabels,
  downloadBytes,
  exportLabels,
  goToScreen,
  goToStartPage,
  killDuringPhase,
  type SoakCounts,
  type SoakScenario,
  waitUntilSaved,
} from './scenario.ts';

const WINDOW_LENGTHS = [RELEASED_PROJECT.windowLength, 250];

const hashValues = (values: Float64Array) => createHash('sha256').update(values).digest('hex');

export class RecordingScenario implements SoakScenario {
  readonly browser: KillableBrowser;
  private readonly url: string;
  private readonly random: Random;
  private readonly sampleCount: number;
  private readonly expectedHash: string;
  private page!: Page;
  private expectedLabels = new Map<string, string>();
  /** One length once the page has shown it as stored, and two while a new segmentation may or may not have committed. */
  private possibleWindowLengths = [RELEASED_PROJECT.windowLength];
  private readonly phaseSeconds = { segmenting: 0, migrating: 0 };

  constructor(url: string, seed: number, sampleCount: number) {
    this.browser = new KillableBrowser(url);
    this.url = url;
    this.random = new Random(seed);
    this.sampleCount = sampleCount;
    this.expectedHash = hashValues(createReleasedSamples(sampleCount));
  }

  async prepareProject(): Promise<void> {
    this.page = await this.browser.start();
    await this.restoreReleasedProject();
    this.phaseSeconds.migrating = (await measureTime(() => this.openProject())).seconds;
    const windowLength = await this.previewOtherWindowLength();
    this.phaseSeconds.segmenting = (await measureTime(() => this.commitSegmentation())).seconds;
    this.possibleWindowLengths = [windowLength];
  }

  private async restoreReleasedProject(): Promise<void> {
    this.expectedLabels = await writeReleasedDatabase(this.page, this.url, this.sampleCount);
    this.possibleWindowLengths = [RELEASED_PROJECT.windowLength];
  }

  private async openProject(): Promise<void> {
    await this.page.goto(`${this.url}#/project/${RELEASED_PROJECT.id}/data`);
    await waitForText(this.page, 'Cut again');
  }

  private async previewOtherWindowLength(): Promise<number> {
    const windowLength = WINDOW_LENGTHS[this.possibleWindowLengths[0] === WINDOW_LENGTHS[0] ? 1 : 0];
    await goToScreen(this.page, 'Data');
    await clickButton(this.page, 'Cut again');
    await this.page.getByLabel('Window', { exact: true }).fill(`${windowLength}`);
    await this.page.keyboard.press('Enter');
    await this.page.locator('button:enabled', { hasText: 'Use this cut' }).waitFor();
    return windowLength;
  }

  private async commitSegmentation(): Promise<void> {
    await clickButton(this.page, 'Use this cut');
    await waitForText(this.page, 'Add files');
  }

  /** Returns whether the kill interrupted the phase. */
  private async killDuring(phase: 'segmenting' | 'migrating', runPhase: () => Promise<void>): Promise<boolean> {
    const seconds = await killDuringPhase(this.browser, this.random, this.phaseSeconds[phase], runPhase);
    this.phaseSeconds[phase] = seconds ?? this.phaseSeconds[phase];
    return seconds === undefined;
  }

  async killWhileSegmenting(): Promise<boolean> {
    const windowLength = await this.previewOtherWindowLength();
    const isInterrupted = await this.killDuring('segmenting', () => this.commitSegmentation());
    this.possibleWindowLengths = isInterrupted ? WINDOW_LENGTHS : [windowLength];
    return isInterrupted;
  }

  async killWhileMigrating(): Promise<boolean> {
    await this.restoreReleasedProject();
    return this.killDuring('migrating', () => this.openProject());
  }

  async restartAndCheck(counts: SoakCounts): Promise<void> {
    this.page = await this.browser.start();
    await this.openProject();
    const labels = await exportLabels(this.page);
    countLostLabels(counts, this.expectedLabels, labels);
    if (labels.size > this.expectedLabels.size) throw new Error('The export contains a label that was never entered.');
    await waitUntilSaved(this.page);
    await goToStartPage(this.page);
    const bytes = await downloadBytes(this.page, `Save ${RELEASED_PROJECT.name} as a file`);
    const { series, recordings } = await readProjectFile(toByteSource({ name: 'saved', bytes }));
    if (!recordings || hashValues(channelsOf(recordings, 0)[0]) !== this.expectedHash)
      throw new Error('The samples of the recording have changed.');
    const windowLength = this.sampleCount / series.ids.length;
    if (!this.possibleWindowLengths.includes(windowLength))
      throw new Error(`The windows have ${windowLength} samples; expected ${this.possibleWindowLengths.join(' or ')}.`);
    this.possibleWindowLengths = [windowLength];
    await this.openProject();
  }
}
