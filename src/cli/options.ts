import { Command, InvalidArgumentError, Option } from 'commander';
import type { Method, RawSettings } from '../common/method.ts';
import { AXES, DATE_ORDERS, DECIMALS, LAYOUTS, type ReadOptions, SEPARATORS } from '../io/read-options.ts';
import { FAMILIES, type Family, type Pipeline } from '../methods/pipeline/pipeline.ts';
import { DEFAULT_THRESHOLD } from '../methods/segmentation/events.ts';
import { SEGMENTATION_MODES, type SegmentationMode } from '../methods/segmentation/options.ts';

export interface FileFlags extends ReadOptions {
  json?: boolean;
  fullPaths?: boolean;
  track?: string;
}

export interface MethodFlags extends FileFlags, Omit<Pipeline, 'settings'> {
  set?: RawSettings;
  seed: number;
}

export function parseWholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function parseCommaList(text: string, previous: string[] = []): string[] {
  return [...previous, ...text.split(',').map((entry) => entry.trim())];
}

export function addSetting(text: string, previous: RawSettings = {}): RawSettings {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...previous, [name.trim().toLowerCase()]: value.trim() };
}

function parsePositiveNumber(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

const createChoiceOption = (flags: string, description: string, values: readonly string[]) =>
  new Option(flags, description).choices(values);

/** Flags that are other names for a read option. */
function createAliasOption(flags: string, description: string, name: keyof ReadOptions): Option {
  return Object.assign(new Option(flags, description), { attributeName: () => name });
}

function createCutOption(cut: SegmentationMode, description: string): Option {
  return new Option(`--${cut}`, description)
    .implies({ cut })
    .conflicts(SEGMENTATION_MODES.filter((other) => other !== cut));
}

/** A command that reads series, with a flag for each choice of the import preview. */
export function createFileCommand(name: string): Command {
  return new Command(name)
    .optionsGroup('Reading files (detected unless given):')
    .addOption(
      createChoiceOption(
        '--layout <layout>',
        'a series a row or a column; a sample a row, of one recording or (long) of several; features',
        LAYOUTS,
      ),
    )
    .addOption(createChoiceOption('--separator <name>', 'what parts the cells', SEPARATORS))
    .addOption(createChoiceOption('--decimal <mark>', 'the decimal mark', DECIMALS))
    .addOption(createChoiceOption('--date-order <order>', 'of dates such as 01/02/2024', DATE_ORDERS))
    .option('--encoding <name>', 'the text encoding, such as windows-1252')
    .option('--skip-lines <count>', 'lines above the table', parseWholeNumber)
    .option('--header', 'the first row names the columns')
    .option('--no-header', 'the first row is data')
    .option('--id-column <column>', 'a name, a number from 1, or none')
    .option('--label-column <column>', "the class column, none, or folder for each file's folder")
    .option('--time-column <column>', 'the time column, or none')
    .option('--channel-column <column>', "in the long layout, the column that names each row's channel")
    .option('--ignore-columns <columns>', 'names or numbers, parted by commas', parseCommaList)
    .option('--extra-columns <columns>', 'columns that stay with each item, and are not samples', parseCommaList)
    .addOption(createAliasOption('--sheet <name>', "a workbook's sheet", 'part'))
    .addOption(createAliasOption('--variable <name>', 'an array of a MAT or npz file', 'part'))
    .addOption(createChoiceOption('--axes <order>', 'of a three-dimensional array', AXES))
    .option('--channels <channels>', 'the channels to keep: names or numbers, parted by commas', parseCommaList)
    .option('--rate <hertz>', 'samples a second', parsePositiveNumber)
    .option('--where <column=text>', 'keep the items with this text in an extra column', addSetting)
    .option('--subject-column <column>', "the column that names each recording's subject")
    .addOption(
      new Option(
        '--subject-pattern <regex>',
        "the subject in each file's path: the first group, or the whole match",
      ).conflicts('subjectColumn'),
    )
    .option('--full-paths', 'name each file by its path as typed, and not by its name or its path inside the folder')
    .optionsGroup('Cutting recordings into items:')
    .option('--window <length>', 'samples or time: 256, 2s, 500ms, 5min. Alone, it cuts windows')
    .option('--step <length>', 'between windows: samples, time or a share such as 50% (default: the window)')
    .addOption(createCutOption('events', 'cut out what rises above the noise'))
    .option(
      '--threshold <times>',
      `of the noise's amplitude, for events (default: ${DEFAULT_THRESHOLD})`,
      parsePositiveNumber,
    )
    .addOption(createCutOption('annotations', "cut by the file's own annotations"))
    .addOption(createCutOption('beats', 'cut an ECG into heartbeats'))
    .optionsGroup('Options:')
    .option('--json', 'print JSON');
}

function describeMethod({ id, about, settings }: Method): string {
  const lines = Object.entries(settings).map(([key, setting]) => {
    const value = setting.kind === 'choice' ? setting.options.join('|') : (setting.default ?? 'N');
    return `\n${' '.repeat(20)}--set ${key}=${value}  ${setting.about}`;
  });
  return `  ${id.padEnd(16)}${about}${lines.join('')}`;
}

export function describeFamilies(families: Family[]): string {
  return families
    .map((family) => `\nValues of --${family}:\n${FAMILIES[family].map(describeMethod).join('\n')}`)
    .join('\n');
}

export const createModelChannelsOption = () =>
  new Option('--model-channels <channels>', 'those that the methods compare (default: all)').argParser(parseCommaList);

export function addMethodOptions(command: Command, families: Family[]): Command {
  for (const family of families) command.option(`--${family} <id>`, 'one of those below', FAMILIES[family][0].id);
  return command
    .addOption(createModelChannelsOption())
    .option('--set <name=value>', "a method's setting; repeat it for several", addSetting)
    .option('--seed <number>', 'the same seed gives the same result', parseWholeNumber, 0)
    .addHelpText('after', () => describeFamilies(families));
}

export function getPipelineFromFlags({
  representation,
  distance,
  selector,
  model,
  modelChannels,
  set,
}: Partial<MethodFlags>): Pipeline {
  return { representation, distance, selector, model, modelChannels, settings: set };
}

/** The flags that say how files are read and cut, without paths or anything else of the command's own. */
export function getReadOptionsFromFlags(flags: FileFlags): ReadOptions {
  const names = new Set(['cut', ...createFileCommand('').options.map((option) => option.attributeName())]);
  return Object.fromEntries(
    Object.entries(flags).filter(([name]) => names.has(name) && name !== 'json' && name !== 'fullPaths'),
  );
}
