import { CITATIONS, type CitationId } from '../../common/citations.ts';
import { type Method, resolveSettings } from '../../common/method.ts';
import { formatCount, formatCountWithNoun } from '../../common/text-format.ts';
import { type ClassSource, MAX_GROUP_LABEL_COUNT } from '../../data/label.ts';
import type { Agreement } from '../../methods/evaluation/kappa.ts';
import { chooseLearner } from '../../methods/models/auto.ts';
import { type Pipeline, resolvePipeline } from '../../methods/pipeline/pipeline.ts';
import { describeSegmentation, getSegmentationMode } from '../../methods/segmentation/options.ts';
import { formatInterval, formatProportion } from '../audit/estimate-format.ts';
import type { Audit, AuditResult } from '../labels/audit-log.ts';
import type { ProjectInfo, SavedBatch } from '../project-contents.ts';

export interface Study {
  readonly version: string;
  readonly project: Pick<ProjectInfo, 'summary' | 'synthetic' | 'readOptions'>;
  readonly batches: readonly SavedBatch[];
  readonly classes: number;
  /** How many series have their class from each source, before any audit. */
  readonly counts: Readonly<Record<ClassSource, number>>;
  /** The number of annotators whose labels were merged, and the agreement of each pair of annotators. */
  readonly readers: { readonly colleagues: number; readonly pairs: readonly Agreement[] };
  /** Absent if there are no current predictions. */
  readonly training?: { readonly pipeline: Pipeline; readonly seed: number };
  /** The audit of the current predictions. */
  readonly audit?: { readonly audit: Audit; readonly result: AuditResult; readonly others: number };
}

const LEARNERS: Record<ReturnType<typeof chooseLearner>, [string, CitationId]> = {
  graphRidge: ['kernel ridge regression on a graph kernel', 'graphKernel'],
  relevanceSvm: ['a support vector machine with learned feature weights', 'svm'],
  oneNn: ['the nearest labeled neighbour', 'nearest'],
};

/** A paragraph for a paper's methods section, and the references that its bracketed numbers cite. */
export function buildMethodsText({ version, project, batches, classes, counts, readers, training, audit }: Study) {
  const cited: CitationId[] = [];
  const formatCitation = (...citationIds: readonly CitationId[]) =>
    citationIds.length
      ? ` [${citationIds.map((citationId) => cited.indexOf(citationId) + 1 || cited.push(citationId)).join(', ')}]`
      : '';
  const { summary, readOptions = {}, synthetic } = project;
  const { table } = summary;

  function describeMethod(method: Method, family: string, { settings = {} }: Pipeline): string {
    const definedSettings = Object.entries(resolveSettings(method, settings)).filter(
      ([, value]) => value !== undefined,
    );
    const details = definedSettings.length
      ? ` (${definedSettings.map((setting) => setting.join(' = ')).join(', ')})`
      : '';
    return `the ${family} “${method.name}”${details}${formatCitation(...(method.cites ?? []))}`;
  }

  function describeRepresentation(pipeline: Pipeline): string {
    const { representation, distance, modelChannels } = resolvePipeline(pipeline, summary);
    const representationText = !representation.learned
      ? describeMethod(representation, 'representation', pipeline)
      : table
        ? 'their rescaled columns'
        : `convolution and quantile features${formatCitation('miniRocket', 'hydra', 'quant')}`;
    const channelText = modelChannels
      ? ` of the channel${modelChannels.length > 1 ? 's' : ''} ${modelChannels.join(', ')}`
      : '';
    return distance.id === 'dtw'
      ? `${representationText}${channelText} under dynamic time warping (window ${distance.settings.warp}%)${formatCitation('dtw')}`
      : representationText + channelText;
  }

  function describeBatches(): string {
    const countByDescription = new Map<string, number>();
    for (const { pipeline, seed, items, absentCount = 0 } of batches) {
      const description = `${describeMethod(resolvePipeline(pipeline).selector, 'selector', pipeline)} on ${describeRepresentation(pipeline)}, with seed ${seed}`;
      countByDescription.set(description, (countByDescription.get(description) ?? 0) + items.length + absentCount);
    }
    const batchTexts = Array.from(
      countByDescription,
      ([description, count]) => `${formatCount(count)} by ${description}`,
    );
    return `Series were picked for labeling in ${formatCountWithNoun(batches.length, 'batch', 'batches')}: ${batchTexts.join('; ')}.`;
  }

  function describeModel({ pipeline, seed }: NonNullable<Study['training']>): string {
    const { model, distance } = resolvePipeline(pipeline, summary);
    const [learner, citationId] =
      LEARNERS[
        chooseLearner(table, distance, counts.person + counts.imported + Math.min(counts.group, MAX_GROUP_LABEL_COUNT))
      ];
    const modelText =
      model.id === 'auto' ? learner + formatCitation(citationId) : describeMethod(model, 'model', pipeline);
    return `The other ${formatCount(counts.model)} were classified by ${modelText} on ${describeRepresentation(pipeline)}, with seed ${seed}.`;
  }

  function describeAudit({
    audit: { looks, answers, checks },
    result: { accuracy, random },
    others: otherAuditCount,
  }: NonNullable<Study['audit']>): string {
    return [
      `With the model frozen and its guesses hidden, a simple random sample of ${formatCount(random.drawn)} of the ${formatCount(counts.model + counts.group)} series without a label of their own was checked.`,
      `The accuracy was ${formatProportion(accuracy.value)} (95% interval ${formatInterval(accuracy)}, by Wilson’s method${formatCitation('wilson', 'intervals')} with a finite-population correction).`,
      answers.length < checks.length &&
        `The audit was stopped after ${formatCount(answers.length)} of ${formatCountWithNoun(checks.length, 'planned check')}.`,
      random.unsure > 0 &&
        `${formatCountWithNoun(random.unsure, 'undecided check')} counted as wrong, except in the upper limit.`,
      looks.length > 1 &&
        `The sample was enlarged after ${formatCountWithNoun(looks.length - 1, 'earlier look')} at the figures, and the interval was widened for that.`,
      otherAuditCount > 0 &&
        `${formatCountWithNoun(otherAuditCount, 'other version')} of the model had been audited too.`,
      `Class counts were corrected for the errors found${formatCitation('sums')}.`,
    ]
      .filter(Boolean)
      .join(' ');
  }

  const segmentationText = describeSegmentation(readOptions);
  const kappas = readers.pairs.flatMap(({ kappa, shared }) =>
    Number.isNaN(kappa) ? [] : `${kappa.toFixed(2)} on ${formatCountWithNoun(shared, 'series', 'series')}`,
  );
  const origins = [
    counts.person && `${formatCount(counts.person)} one by one`,
    counts.group && `${formatCount(counts.group)} in groups`,
    counts.imported && `${formatCount(counts.imported)} from imported files`,
  ].filter(Boolean);
  const sentences = [
    `The ${synthetic ? 'synthetic ' : ''}data were ${table ? formatCountWithNoun(summary.items, 'row') : formatCountWithNoun(summary.items, 'series', 'series')}${segmentationText ? `, cut from recordings as ${segmentationText}${getSegmentationMode(readOptions) === 'beats' ? formatCitation('beats') : ''}` : ''}, and were labeled with Exemplar ${version}.`,
    batches.length > 0 && describeBatches(),
    origins.length > 0 &&
      `Labels in ${formatCountWithNoun(classes, 'class', 'classes')} were given to ${origins.join(', and to ')}.`,
    readers.colleagues > 0 &&
      `${formatCountWithNoun(readers.colleagues, 'further reader')} gave labels without seeing anyone else’s.`,
    kappas.length > 0 && `Cohen’s kappa between two readers was ${kappas.join(', and ')}.`,
    training && counts.model > 0 && describeModel(training),
    audit ? describeAudit(audit) : counts.model + counts.group > 0 && 'The accuracy was not audited.',
  ];
  return {
    paragraph: sentences.filter(Boolean).join(' '),
    references: cited.map((citationId) => CITATIONS[citationId]),
  };
}
