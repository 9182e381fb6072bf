import { InputError } from '../../../common/errors.ts';
import { demos } from '../../../data/demos/index.ts';
import type { Dataset } from '../../../data/series/series-set.ts';
import type { LabData } from '../../../lab/data.ts';
import { loadLabFile, saveLabFile } from '../../../platform/browser/storage/lab.ts';
import { loadProject } from '../../../platform/browser/storage/projects.ts';
import { type CallContext, callback } from '../../../platform/browser/workers/bridge.ts';
import { runInSeparateWorker } from '../../../platform/browser/workers/file-bridge.ts';
import type { ChosenFile } from '../../../platform/browser/workers/reading.ts';
import type { ProjectInfo } from '../../../project/project-contents.ts';
import { createRandomId } from '../../state/projects.ts';

export interface DatasetOrigin {
  readonly kind: 'demo' | 'project' | 'file';
  readonly id: string;
}

/** A data set of the Lab, by where its series are kept. */
export interface LabDataset {
  readonly name: string;
  readonly train: DatasetOrigin;
  readonly test?: DatasetOrigin;
}

export function createDemoDataset(index: number): LabDataset {
  return { name: demos[index].name, train: { kind: 'demo', id: demos[index].id } };
}

export function createProjectDataset({ id, name }: ProjectInfo): LabDataset {
  return { name, train: { kind: 'project', id } };
}

type DemoGenerator = (demoIndex: number) => Promise<Dataset>;

async function loadOrigin({ kind, id }: DatasetOrigin, name: string, generateDemo: DemoGenerator): Promise<Dataset> {
  if (kind === 'demo') return generateDemo(demos.findIndex((demo) => demo.id === id));
  const contents = kind === 'project' && (await loadProject(id));
  const dataset = contents ? { series: contents.series, classes: contents.answerKey } : await loadLabFile(id);
  if (dataset) return dataset;
  throw new InputError(`The data of ${name} have been deleted. Remove it from the Lab.`);
}

export async function loadLabDataset({ name, train, test }: LabDataset, generateDemo: DemoGenerator): Promise<LabData> {
  return {
    name,
    train: await loadOrigin(train, name, generateDemo),
    test: test && (await loadOrigin(test, name, generateDemo)),
  };
}

/** Reads files as the command line would with no flags, and keeps them for the Lab. */
export async function storeLabFiles(files: readonly ChosenFile[], call: CallContext): Promise<DatasetOrigin> {
  // Outside the engine's queue, which a run can occupy for hours.
  const { result, problem } = await runInSeparateWorker(call.signal, (api) =>
    api.read(
      { files, options: {} },
      callback((fraction) => call.progress(fraction)),
    ),
  );
  if (!result?.classes) {
    throw new InputError(
      `${problem ?? `${files[0].name} has no class column.`}\nTo choose how it is read, make a project of it on the start page, then add that project here.`,
    );
  }
  const id = createRandomId();
  await saveLabFile(id, result, () => call.signal.throwIfAborted());
  return { kind: 'file', id };
}
