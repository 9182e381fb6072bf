// Kills the browser while a table is imported, labeled and trained on.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { SeriesSet } from '../../src/data/series/series-set.ts';
import { getValues } from '../../src/data/series/series-views.ts';
import { toByteSource } from '../../src/io/source.ts';
import { Random } from '../../src/numerics/random.ts';
import { readProjectFile } from '../../src/project/file/project-file.ts';
import { clickButton, pickBatch, waitForText } from '../support/browser.ts';
import { generateDataset, writeSeriesCsvFile } from '../support/inputs.ts';
import { measureTime } from '../support/report.ts';
import { KillableBrowser } from './killable-browser.ts';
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

export const SOAK_LENGTH = 256;
const DECIMAL_DIGITS = 3;
const MAX_KEY_COUNT = 20;
const MAX_PAUSE_MS = 60;
const SAVE_TIMEOUT_MS = 60_000;

/** Class names by id. */
type Labels = Map<string, string>;

/** Page script that logs each key press, and the number of new labels whenever the page shows "Saved". */
const OBSERVER_SCRIPT = `{
  const text = (selector) => document.querySelector(selector)?.textContent;
  const count = () => Number.parseInt(text('.labeled-count').replaceAll(',', ''));
  const before = count();
  addEventListener('keydown', ({ key }) => console.log('pressed', key, text('[data-testid=focused-id]')), true);
  new MutationObserver(() => text('.save-state') === 'Saved' && console.log('saved', count() - before))
    .observe(document.querySelector('.top-bar'), { subtree: true, childList: true, characterData: true });
}`;

export class TableScenario implements SoakScenario {
  readonly browser: KillableBrowser;
  private readonly random: Random;
  private readonly series: SeriesSet;
  private readonly file: string;
  private page!: Page;
  private projectUrl = '';
  /** Labels that the page has shown as saved. */
  private readonly acknowledgedLabels: Labels = new Map();
  /** Labels entered since the last browser start, in order. */
  private enteredLabels: [id: string, name: string][] = [];
  private acknowledgedCount = 0;
  private onSaved?: () => void;
  private isImportAcknowledged = false;
  /** The duration of each phase's last complete run. */
  private readonly phaseSeconds = { importing: 0, training: 0 };

  constructor(url: string, seed: number, seriesCount: number) {
    this.browser = new KillableBrowser(url);
    this.random = new Random(seed);
    this.series = generateDataset('families', seriesCount, SOAK_LENGTH).series;
    this.file = writeSeriesCsvFile(this.series, DECIMAL_DIGITS);
  }

  /** Creates the project that is labeled throughout the test. */
  async prepareProject(): Promise<void> {
    this.page = await this.browser.start();
    await this.previewImport('kept');
    this.phaseSeconds.importing = (await measureTime(() => this.createProject())).seconds;
    await pickBatch(this.page);
    await this.page.getByLabel('Show', { exact: true }).selectOption('0');
    this.projectUrl = this.page.url();
    await this.labelFourItems();
    await goToScreen(this.page, 'Train');
    this.phaseSeconds.training = (await measureTime(() => this.trainModel())).seconds;
  }

  private async previewImport(name: string): Promise<void> {
    await this.page.locator('input[type=file]').first().setInputFiles(this.file);
    await waitForText(this.page, 'Samples each');
    await this.page.getByLabel('Project name').fill(name);
  }

  private async createProject(): Promise<void> {
    await clickButton(this.page, 'Create project');
    await waitForText(this.page, 'Saved');
  }

  private async trainModel(): Promise<void> {
    await clickButton(this.page, /^Train on/);
    await this.page.waitForFunction(
      () =>
        document.querySelector('.training .facts') && !document.querySelector('.job, main .callout.warning .button'),
    );
  }

  private async observeLabels(): Promise<void> {
    await goToScreen(this.page, 'Label');
    await this.page.getByRole('listbox').waitFor();
    this.page.on('console', (message) => {
      const [eventType, value, id] = message.text().split(' ');
      if (eventType === 'pressed') this.enteredLabels.push([id, `Class ${value}`]);
      if (eventType !== 'saved') return;
      this.acknowledgedCount = Number(value);
      this.onSaved?.();
    });
    await this.page.evaluate(OBSERVER_SCRIPT);
  }

  private pickRandomKey(): string {
    return `${1 + Math.floor(this.random.drawUniform(0, 3))}`;
  }

  private async labelFourItems(): Promise<void> {
    await this.observeLabels();
    for (let labelIndex = 0; labelIndex < 4; labelIndex++) await this.page.keyboard.press(this.pickRandomKey());
    await waitUntilSaved(this.page);
  }

  /** Returns whether the phase had completed. */
  private async killDuring(phase: 'importing' | 'training', runPhase: () => Promise<void>): Promise<boolean> {
    const seconds = await killDuringPhase(this.browser, this.random, this.phaseSeconds[phase], runPhase);
    this.phaseSeconds[phase] = seconds ?? this.phaseSeconds[phase];
    return seconds !== undefined;
  }

  /** Each `killWhile` method returns whether the kill interrupted the phase. */
  async killWhileImporting(): Promise<boolean> {
    await goToStartPage(this.page);
    await this.previewImport('added');
    this.isImportAcknowledged = await this.killDuring('importing', () => this.createProject());
    return !this.isImportAcknowledged;
  }

  async killWhileLabeling(): Promise<boolean> {
    await this.observeLabels();
    // Half of these kills use the worst-case timing: immediately after the page shows "Saved" for the last key.
    const shouldKillOnSave = this.random.drawUniform(0, 1) < 0.5;
    const keys = Array.from({ length: 1 + Math.floor(this.random.drawUniform(0, MAX_KEY_COUNT)) }, () => ({
      key: this.pickRandomKey(),
      pause: this.random.drawUniform(0, MAX_PAUSE_MS),
    }));
    const allSaved = new Promise<void>((resolve) => {
      this.onSaved = () => this.acknowledgedCount === keys.length && resolve();
    });
    for (const { key, pause } of keys) {
      await sleep(pause);
      await this.page.keyboard.press(key);
    }
    if (shouldKillOnSave) await Promise.race([allSaved, sleep(SAVE_TIMEOUT_MS, undefined, { ref: false })]);
    else await sleep(keys[0].pause / 4);
    await this.browser.kill();
    return this.acknowledgedCount < this.enteredLabels.length;
  }

  async killWhileTraining(): Promise<boolean> {
    await this.labelFourItems();
    await goToScreen(this.page, 'Train');
    return !(await this.killDuring('training', () => this.trainModel()));
  }

  /** Checks that project `name` has the imported values. The start page must be open. */
  private async checkSignals(name: string): Promise<void> {
    const bytes = await downloadBytes(this.page, `Save ${name} as a file`);
    const values = getValues((await readProjectFile(toByteSource({ name, bytes }))).series);
    const isIntact = getValues(this.series).every(
      (value, index) => Number(value.toFixed(DECIMAL_DIGITS)) === values[index],
    );
    if (!isIntact) throw new Error(`The signals of "${name}" have changed.`);
  }

  /** Checks that the import was atomic, and that it exists if the page had shown it as saved. */
  private async checkImport(): Promise<void> {
    const { page } = this;
    const link = page.getByRole('link', { name: /^added/ });
    if (!(await link.count())) {
      if (this.isImportAcknowledged) throw new Error('A project that was shown as saved is missing after the restart.');
      return;
    }
    await this.checkSignals('added');
    await link.click();
    await waitForText(page, 'How many will you label?');
    await goToStartPage(page);
    await clickButton(page, 'Delete added');
    await page.getByText('1 deleted project').click();
    await clickButton(page, 'Erase added');
    await clickButton(page, 'Erase for good');
    await page.getByText('1 deleted project').waitFor({ state: 'hidden' });
    this.isImportAcknowledged = false;
  }

  async restartAndCheck(counts: SoakCounts): Promise<void> {
    for (const [id, name] of this.enteredLabels.slice(0, this.acknowledgedCount)) this.acknowledgedLabels.set(id, name);
    const enteredById = new Map(this.enteredLabels);
    [this.enteredLabels, this.acknowledgedCount] = [[], 0];
    this.page = await this.browser.start();
    await this.checkSignals('kept');
    await this.checkImport();
    await this.page.goto(this.projectUrl);
    const exportedLabels = await exportLabels(this.page);
    countLostLabels(counts, this.acknowledgedLabels, exportedLabels);
    // The console message for the last key may have been lost when the browser was killed.
    const unexpectedLabels = [...exportedLabels].filter(
      ([id, name]) => !this.acknowledgedLabels.has(id) && enteredById.get(id) !== name,
    );
    if (unexpectedLabels.length > 1 || unexpectedLabels.some(([id]) => enteredById.has(id)))
      throw new Error('The export contains a label that was never entered.');
    this.acknowledgedLabels.clear();
    for (const [id, name] of exportedLabels) this.acknowledgedLabels.set(id, name);
  }
}
