import type { Command } from 'commander';
import { formatCountWithNoun } from '../common/text-format.ts';
import { getSeriesMetadata } from '../data/series/metadata.ts';
import { getNativeChannel } from '../data/series/native-channels.ts';
import { computeSeriesChecksum } from '../data/series/series-checksum.ts';
import { summarize } from '../data/series/series-set.ts';
import { countSubjects } from '../data/series/subjects.ts';
import { getExportItemColumns } from '../io/exports/columns.ts';
import { listDistinctClasses } from '../methods/evaluation/ground-truth.ts';
import { readAndReport } from './input.ts';
import { loadInputFiles } from './input-files.ts';
import { createFileCommand, type FileFlags } from './options.ts';
import { FILE_ARGUMENT_HELP, loadProject, rejectTrackFlag, TRACK_OPTION } from './project-input.ts';
import { printDiagnostic, printJson, printTable } from './terminal.ts';

async function loadInspectedData(paths: string[], flags: FileFlags, command: Command) {
  const files = await loadInputFiles(paths, flags);
  const session = await loadProject(files, command);
  if (!session) {
    rejectTrackFlag(flags);
    return { ...(await readAndReport(files, flags)), readOptions: flags, project: undefined };
  }
  const { name, tracks, track } = session;
  const { project: info, labels, batches } = session.project.state;
  const project = {
    name,
    tracks,
    track,
    labeled: labels.labeledCount,
    unsure: labels.unsureCount,
    batches: batches.length,
    classes: labels.classes.map((labelClass) => ({ name: labelClass.name, count: labelClass.count })),
  };
  printDiagnostic(
    `note: The project "${name}" has ${formatCountWithNoun(project.labeled, 'label')} on the track "${track}".`,
  );
  return { ...session.data, notes: info.notes, skipped: [], readOptions: info.readOptions ?? {}, project };
}

export const inspectCommand = createFileCommand('inspect')
  .description('show how files are read')
  .argument('<file...>', FILE_ARGUMENT_HELP)
  .option(...TRACK_OPTION)
  .option('--values', 'add every series to the JSON')
  .action(async (paths: string[], flags: FileFlags & { values?: boolean }, command: Command) => {
    const {
      series,
      classes = [],
      notes,
      skipped,
      readOptions,
      project,
    } = await loadInspectedData(paths, flags, command);
    const subjects = countSubjects(series, readOptions);
    const summary = summarize(series);
    const classNames = listDistinctClasses(classes);
    if (flags.json || flags.values) {
      const extraColumns = getExportItemColumns(series);
      const describeSeries = (id: string, item: number) => {
        const { rate, marks } = getSeriesMetadata(series, item);
        const channels = Array.from({ length: series.channels }, (_, index) => getNativeChannel(series, item, index));
        return {
          ...Object.fromEntries(extraColumns.map(({ name, cellOf }) => [name, cellOf(item)])),
          id,
          // JSON writes NaN as null, which is how a gap is shown.
          values: channels.map(({ values }) => [...values]),
          rates: rate && channels.map((channel) => channel.rate),
          class: classes[item],
          annotations: marks,
        };
      };
      return printJson({
        ...summary,
        checksum: computeSeriesChecksum(series),
        channelNames: series.named,
        classes: classNames,
        subjects,
        skipped,
        notes,
        project,
        series: flags.values && series.ids.map(describeSeries),
      });
    }
    const { items, channels, length, missing } = summary;
    const row = {
      items,
      channels,
      min_length: length.min,
      max_length: length.max,
      missing,
      classes: classNames.length,
      skipped: skipped.length,
      subjects,
    };
    printTable(Object.keys(row) as (keyof typeof row)[], [row], false);
  });
