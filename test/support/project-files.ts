import { materializeSeries } from '../../src/data/series/series-views.ts';
import { toByteSource } from '../../src/io/source.ts';
import { readProjectFile } from '../../src/project/file/project-file.ts';

export const readProjectBytes = (bytes) => readProjectFile(toByteSource({ name: 'file', bytes }));

/** With the samples in memory, so that two projects can be compared by value. */
export function materializeContents({ series, recordings, ...records }) {
  return { ...records, series: materializeSeries(series), recordings: recordings && materializeSeries(recordings) };
}
