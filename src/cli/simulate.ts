import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../common/errors.ts';
import { findMethod, type RawSettings, rejectUnknownSettings } from '../common/method.ts';
import { generateDemoDataset } from '../data/demos/demo.ts';
import { demos } from '../data/demos/index.ts';
import { computeLabDataChecksum, getDatasetName, isTestSplit } from '../lab/data.ts';
import { SPLITS, type Split } from '../lab/held-out.ts';
import { findSetupDatasets, planExperiment, simulate } from '../lab/lab.ts';
import { readSetup, writeSetup } from '../lab/lab-setup.ts';
import { presets } from '../lab/presets.ts';
import {
  createSeedRange,
  DEFAULT_BUDGETS,
  DEFAULT_DESIGN,
  type Design,
  parseBudgets,
  type Rounds,
  START_STRATEGIES,
} from '../lab/setup.ts';
import { TABLES } from '../lab/tables.ts';
import {
  FAMILIES,
  type Family,
  listPipelineMethods,
  type Pipeline,
  replacePipelineMethod,
} from '../methods/pipeline/pipeline.ts';
import { loadFiles } from '../platform/node/files.ts';
import { threads } from '../platform/node/threads.ts';
import { readAndReport } from './input.ts';
import { loadInputFiles } from './input-files.ts';
import {
  addSetting,
  createFileCommand,
  createModelChannelsOption,
  describeFamilies,
  type FileFlags,
  parseCommaList,
  parseWholeNumber,
} from './options.ts';
import { writeFileAtomically } from './output-file.ts';
import { checkNotProjectFile, getGivenFlags, rejectTrackFlag, TRACK_OPTION } from './project-input.ts';
import {
  loadProjectLabData,
  omitGivenChoices,
  omitRepeatedBaselines,
  type ProjectLabData,
  startsWithLabelsBackup,
} from './simulate-project.ts';
import { printTable, withProgress } from './terminal.ts';

const FAMILY_NAMES = Object.keys(FAMILIES) as Family[];

interface Flags extends FileFlags, Partial<Record<Family, string[]>> {
  test?: string[];
  demo?: string[];
  pipeline?: Pipeline[];
  modelChannels?: string[];
  set?: RawSettings;
  budgets?: string;
  seed: number;
  seeds: number;
  holdOut: string;
  split?: Split;
  preset?: string;
  roundSize?: string;
  start?: Rounds['start'];
  setup?: string;
  saveSetup?: string;
  table: keyof typeof TABLES;
}

function addPipeline(text: string, previous: Pipeline[] = []): Pipeline[] {
  const pairs = Object.entries(
    parseCommaList(text).reduce((settings: RawSettings, pair) => addSetting(pair, settings), {}),
  );
  const isFamily = ([key]: [string, unknown]) => key in FAMILIES;
  return [
    ...previous,
    {
      ...Object.fromEntries(pairs.filter(isFamily)),
      settings: Object.fromEntries(pairs.filter((pair) => !isFamily(pair))),
    },
  ];
}

function parsePercentage(text: string): string {
  if (/^\d*\.?\d+%$/.test(text)) return text;
  throw new InvalidArgumentError('Write it as a share, such as 30%.');
}

/** Every combination of the listed methods. `--set` goes to each pipeline that has the setting. */
function createDesign(flags: Flags, projectPipeline: Pipeline = {}): Design {
  const { set = {}, modelChannels } = flags;
  const preset = presets.find(({ id }) => id === flags.preset);
  const size = flags.roundSize ?? preset?.rounds?.size;
  if (flags.start && !size) throw new InputError('--start is for labeling in rounds, so it needs --round-size.');
  const rounds = size === undefined ? undefined : { size, start: flags.start ?? preset?.rounds?.start ?? 'selector' };
  const base = omitGivenChoices(projectPipeline, flags);
  const defaultSelectors = flags.selector ? [base] : [base, replacePipelineMethod(base, 'selector', 'random')];
  const start: readonly Pipeline[] =
    flags.pipeline ??
    preset?.pipelines ??
    omitRepeatedBaselines(
      FAMILY_NAMES.some((family) => flags[family]) ? defaultSelectors : DEFAULT_DESIGN.pipelines.with(0, base),
    );
  const combined = FAMILY_NAMES.reduce(
    (pipelines, family) =>
      pipelines.flatMap((pipeline) =>
        pipeline[family] || !flags[family] ? pipeline : flags[family].map((id) => ({ ...pipeline, [family]: id })),
      ),
    start,
  );
  rejectUnknownSettings(combined.flatMap(listPipelineMethods), set);
  const pipelines = combined.map((pipeline) => {
    const applicableSettings = Object.entries(set).filter(([key]) =>
      listPipelineMethods(pipeline).some((method) => key in method.settings),
    );
    return {
      ...pipeline,
      modelChannels: modelChannels ?? pipeline.modelChannels,
      settings: { ...Object.fromEntries(applicableSettings), ...pipeline.settings },
    };
  });
  return {
    pipelines,
    rounds,
    budgets: parseBudgets(flags.budgets ?? preset?.budgets ?? DEFAULT_BUDGETS),
    seeds: createSeedRange(flags.seed, flags.seeds),
    holdOut: Number.parseFloat(flags.holdOut),
    split: flags.split ?? preset?.split,
  };
}

/** Without `--test`, a file `X_TEST` is the test split of `X_TRAIN` beside it, in a directory too. */
async function loadData(paths: string[], flags: Flags, command: Command): Promise<ProjectLabData[]> {
  if (await startsWithLabelsBackup(paths))
    return [(await loadProjectLabData(await loadInputFiles(paths, flags), command)) ?? []].flat();
  if (flags.test && flags.test.length !== paths.length)
    throw new InputError('Give one --test file for each training file, in the same order.');
  const isPairedTestSplit = (path: string) =>
    !flags.test &&
    isTestSplit(path) &&
    paths.some((other) => !isTestSplit(other) && getDatasetName(other) === getDatasetName(path));
  const trainPaths = paths.filter((path) => !isPairedTestSplit(path));
  const namesDiffer = new Set(trainPaths.map(getDatasetName)).size === trainPaths.length;
  const data: ProjectLabData[] = [];
  for (const [i, path] of trainPaths.entries()) {
    const testPaths =
      flags.test?.slice(i, i + 1) ??
      paths.filter((other) => isPairedTestSplit(other) && getDatasetName(other) === getDatasetName(path));
    const files = await loadInputFiles([path], flags);
    const testFilesInDirectory =
      testPaths.length || files.every(({ name }) => isTestSplit(name))
        ? []
        : files.filter(({ name }) => isTestSplit(name));
    const testFiles = [...testFilesInDirectory, ...(await loadInputFiles(testPaths, flags))];
    const project = await loadProjectLabData(files, command);
    const train =
      project?.train ??
      (await readAndReport(
        files.filter((file) => !testFilesInDirectory.includes(file)),
        flags,
      ));
    data.push({
      ...project,
      name: namesDiffer ? (project?.name ?? getDatasetName(path)) : path,
      train,
      test: testFiles.length
        ? ((await loadProjectLabData(testFiles, command))?.train ?? (await readAndReport(testFiles, flags)))
        : undefined,
    });
  }
  if (!data.some(({ defaults }) => defaults)) rejectTrackFlag(flags);
  return data;
}

function generateDemoData(id: string): ProjectLabData {
  const demo = findMethod('demo', demos, id);
  return { name: demo.name, train: generateDemoDataset(demo) };
}

async function planSimulation(paths: string[], flags: Flags, command: Command) {
  if (flags.setup === undefined) {
    const data = [...(await loadData(paths, flags, command)), ...(flags.demo ?? []).map(generateDemoData)];
    const defaults = data.length === 1 ? data[0].defaults : undefined;
    const seed = getGivenFlags<Flags>(command).seed ?? defaults?.seed ?? flags.seed;
    return { data, setup: planExperiment(data, createDesign({ ...flags, seed }, defaults?.pipeline)) };
  }
  const saved = readSetup((await loadFiles([flags.setup]))[0]);
  const candidates = [
    ...(await loadData(paths, flags, command)).map((labData) => () => labData),
    ...demos.map((demo) => () => generateDemoData(demo.id)),
  ];
  const loaders = await findSetupDatasets(saved, candidates, (load) => computeLabDataChecksum(load()));
  const data = loaders.map((load, i) => ({ ...load(), name: saved.datasets[i].name }));
  return { data, setup: planExperiment(data, saved) };
}

export const simulateCommand = createFileCommand('simulate')
  .description('play the expert from an answer key, and compare pipelines')
  .argument('[train...]', 'files with a class column, or project files: each is one data set')
  .option(...TRACK_OPTION)
  .option('--test <file...>', 'a test split for each, in the same order')
  .option('--demo <ids>', `synthetic data sets: ${demos.map(({ id }) => id).join(', ')}`, parseCommaList)
  .option(
    '--hold-out <share>',
    'the share to score on, without a test split',
    parsePercentage,
    `${DEFAULT_DESIGN.holdOut}%`,
  )
  .addOption(
    new Option('--split <how>', 'hold out by chance, or the later items: of all, or of each class').choices(SPLITS),
  )
  .addOption(new Option('--preset <id>', "a paper's pipelines and budgets").choices(presets.map(({ id }) => id)))
  .option('--budgets <list>', `counts or shares (default: ${DEFAULT_BUDGETS})`)
  .option('--round-size <budget>', 'label in rounds of this many, and score on reaching each budget')
  .addOption(new Option('--start <how>', 'how the first budget is picked, in rounds').choices(START_STRATEGIES))
  .option('--seeds <count>', 'how many seeds to run', parseWholeNumber, DEFAULT_DESIGN.seeds.length)
  .option('--seed <number>', 'the first of them', parseWholeNumber, 0);
for (const family of FAMILY_NAMES)
  simulateCommand.option(`--${family} <ids>`, 'one or more of those below; every combination is run', parseCommaList);
simulateCommand
  .option('--pipeline <pairs>', 'one pipeline, as selector=ward,model=llgc,k=5; repeat it for several', addPipeline)
  .addOption(createModelChannelsOption().conflicts('setup'))
  .option('--set <name=value>', 'a setting, for each method that has it', addSetting)
  .addOption(
    new Option('--setup <file>', 'repeat a saved set-up exactly').conflicts([
      ...FAMILY_NAMES,
      'pipeline',
      'set',
      'budgets',
      'seed',
      'seeds',
      'holdOut',
      'split',
      'demo',
      'preset',
      'roundSize',
      'start',
    ]),
  )
  .option('--save-setup <file>', 'write the set-up')
  .addOption(new Option('--table <name>', 'what to print').choices(Object.keys(TABLES)).default('curves'))
  .addHelpText('after', () => describeFamilies(FAMILY_NAMES))
  .action(async (paths: string[], flags: Flags, command: Command) => {
    if (flags.saveSetup) await checkNotProjectFile(flags.saveSetup);
    const { data, setup } = await planSimulation(paths, flags, command);
    if (flags.saveSetup) await writeFileAtomically(flags.saveSetup, writeSetup(setup), { replace: true });
    const results = await withProgress('Simulating', (progress) =>
      simulate(data, setup, { executor: threads(), onTrial: (_, fraction) => progress(fraction) }),
    );
    const { columns, rows } = TABLES[flags.table](results);
    printTable(
      columns,
      rows.map((row) => Object.fromEntries(columns.map((column, index) => [column, row[index]]))),
      flags.json,
    );
  });
