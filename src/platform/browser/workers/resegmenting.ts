import { InputError } from '../../../common/errors.ts';
import type { Progress } from '../../../common/parallel.ts';
import { summarize } from '../../../data/series/series-set.ts';
import { findDefaultJobsRefusal } from '../../../engine/forecast.ts';
import type { SegmentationOptions } from '../../../methods/segmentation/options.ts';
import type { Signals } from '../../../project/project-contents.ts';
import { segmentAgain } from '../../../project/resegmentation.ts';
import { createJobProgress } from './job.ts';

export const resegmentationApi = {
  segmentProject(signals: Signals, options: SegmentationOptions, progress: Progress) {
    const segmented = segmentAgain(signals, options, createJobProgress(progress));
    const refusal = findDefaultJobsRefusal(segmented.series);
    if (refusal) throw new InputError(refusal);
    return { ...segmented, summary: summarize(segmented.series) };
  },
};
