import { InputError } from '../../common/errors.ts';
import { getSeriesLength } from '../../data/series/series-set.ts';
import { createIndexRange } from '../../numerics/arrays.ts';
import { quoteExcerpt } from '../messages.ts';
import { getPredictionCells } from './columns.ts';
import { type ExportFormat, type ExportJob, iterateWithProgress, rejectFeatureTable } from './format.ts';
import { listExportedClassIndices } from './names.ts';
import { getSpanSeconds, groupByRecording } from './recordings.ts';
import { BYTES_PER_VALUE, checkExportSize, countExportedValues, formatChannel, iterateRanges } from './samples.ts';

/** About 50 MB a file, as Label Studio's upload takes neither very large files nor very many tasks at once. */
const MAX_PER_FILE = { values: 2_000_000, tasks: 100_000 };
const RESULT_TAG_NAMES = { from_name: 'label', to_name: 'signal' };
/** XML cannot hold these control characters, and Label Studio fills in `$name` from the task. */
const UNSUPPORTED_TEXT = /(?![\t\n\r])\p{Cc}|\$[\w[\].{}]/u;

/** How one sort of data is shown and labeled. A task is one series, or one sound file with all of its items. */
interface View {
  readonly tasks: readonly (readonly number[])[];
  readonly object: string;
  readonly control: 'Choice' | 'Label';
  sizeOf(item: number): number;
  /** Yields the JSON of the task's `data`. */
  formatData(item: number): Iterable<string>;
}

const escapeXml = (text: string) => text.replace(/[&<>"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);

function createSeriesView(job: ExportJob): View {
  const { series, items } = job;
  checkExportSize(job, countExportedValues(job) * BYTES_PER_VALUE.text);
  const columns = Array.from(createIndexRange(series.channels), (channel) => `channel_${channel + 1}`);
  const channels = columns.map((column, channel) => {
    const name = series.named?.[channel].name;
    return `    <Channel column="${column}" legend="${escapeXml(name && !UNSUPPORTED_TEXT.test(name) ? name : column)}"/>\n`;
  });
  return {
    tasks: Array.from(items, (item) => [item]),
    object: `<TimeSeries name="signal" value="$timeseries" valueType="json" timeColumn="sample">\n${channels.join('')}  </TimeSeries>`,
    control: 'Choice',
    sizeOf: (item) => getSeriesLength(series, item) * series.channels,
    *formatData(item) {
      yield `{"id":${JSON.stringify(series.ids[item])},"timeseries":{"sample":[`;
      for (const [start, end] of iterateRanges(getSeriesLength(series, item)))
        yield `${start ? ',' : ''}${new Float64Array(end - start).map((_, offset) => start + offset).join()}`;
      for (const [channel, column] of columns.entries()) {
        yield `],"${column}":[`;
        yield* formatChannel(series, item, channel, ',', 'null');
      }
      yield ']}}';
    },
  };
}

function createSoundView(job: ExportJob): View {
  const { ids, facts } = job.series;
  job.note('The tasks point to the sound files. Serve their folder as Label Studio’s local files.');
  return {
    tasks: [...groupByRecording(job, job.items).values()],
    object: '<Audio name="signal" value="$audio"/>',
    control: facts?.recording ? 'Label' : 'Choice',
    sizeOf: () => 1,
    formatData(item) {
      const id = facts?.recording?.[item] ?? ids[item];
      return [JSON.stringify({ id, audio: `/data/local-files/?d=${id.split('/').map(encodeURIComponent).join('/')}` })];
    },
  };
}

/** Labels become the task's `annotations`, and model predictions its `predictions`. */
function* formatTask(job: ExportJob, { control, formatData }: View, items: readonly number[]): Iterable<string> {
  const { outcome } = job;
  const createResult = (item: number) => {
    const [label, , confidence] = getPredictionCells(outcome, item);
    const score = outcome.source[item] || confidence === '' ? undefined : confidence;
    if (control === 'Choice') return { ...RESULT_TAG_NAMES, type: 'choices', value: { choices: [label] }, score };
    const [start, end] = getSpanSeconds(job, item);
    return {
      id: `item${item + 1}`,
      ...RESULT_TAG_NAMES,
      type: 'labels',
      value: { start, end, labels: [label] },
      score,
    };
  };
  const labels = items.filter((item) => outcome.source[item]).map(createResult);
  const predictions = items.filter((item) => !outcome.source[item]).map(createResult);
  const score = predictions.length === 1 ? predictions[0].score : undefined;
  const annotations = labels.length ? [{ result: labels }] : [];
  const modelResults = predictions.length ? [{ model_version: 'Exemplar', score, result: predictions }] : [];
  yield '{"data":';
  yield* formatData(items[0]);
  yield `,"annotations":${JSON.stringify(annotations)},"predictions":${JSON.stringify(modelResults)}}`;
}

function formatLabelingConfig({ object, control }: View, names: readonly string[]): string {
  const options = names.map((name) => `    <${control} value="${escapeXml(name)}"/>\n`).join('');
  return `<View>\n  ${object}\n  <${control}s name="label" toName="signal">\n${options}  </${control}s>\n</View>\n`;
}

function splitTasksIntoFiles({ tasks, sizeOf }: View): View['tasks'][] {
  const starts = [0];
  let valueCount = 0;
  tasks.forEach(([first], index) => {
    if (valueCount >= MAX_PER_FILE.values || index - starts[starts.length - 1] >= MAX_PER_FILE.tasks) {
      starts.push(index);
      valueCount = 0;
    }
    valueCount += sizeOf(first);
  });
  return starts.map((start, file) => tasks.slice(start, starts[file + 1]));
}

export const labelStudio: ExportFormat = {
  id: 'label-studio',
  name: 'Label Studio',
  about: 'Tasks with your labels as annotations and the guesses as predictions, and the project’s labeling set-up.',
  obstacle: rejectFeatureTable,
  files(job) {
    const names = listExportedClassIndices(job).map((classIndex) => job.outcome.classes[classIndex]);
    const unsupportedName = names.find((name) => UNSUPPORTED_TEXT.test(name));
    if (unsupportedName)
      throw new InputError(
        `Label Studio cannot hold the class ${quoteExcerpt(unsupportedName)}. Rename it, with no $ or control character.`,
      );
    job.note('Paste labeling-config.xml into a project’s Labeling Interface, and then import the tasks.');
    const view = job.series.kind === 'sound' ? createSoundView(job) : createSeriesView(job);
    const taskFiles = splitTasksIntoFiles(view).map((tasks, file, taskGroups) => ({
      path: taskGroups.length > 1 ? `tasks-${file + 1}.json` : 'tasks.json',
      *parts() {
        for (const [index, items] of tasks.entries()) {
          yield index ? ',\n' : '[\n';
          yield* formatTask(job, view, [...iterateWithProgress(job, items)]);
        }
        yield '\n]\n';
      },
    }));
    return [{ path: 'labeling-config.xml', parts: () => [formatLabelingConfig(view, names)] }, ...taskFiles];
  },
};
