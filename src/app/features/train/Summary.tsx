import { useMemo } from 'react';
import { formatCount, formatPercent } from '../../../common/text-format.ts';
import { scoreAgainstGroundTruth } from '../../../methods/evaluation/ground-truth.ts';
import { getPipelineMethod } from '../../../methods/pipeline/pipeline.ts';
import { createOverlapPredicate } from '../../../methods/segmentation/overlap.ts';
import { findIndices } from '../../../numerics/arrays.ts';
import { formatInterval, formatProportion } from '../../../project/audit/estimate-format.ts';
import { getCurrentAudit } from '../../../project/audit-state.ts';
import { computeAuditResult } from '../../../project/labels/audit-log.ts';
import { resolveResultClasses } from '../../../project/predictions.ts';
import type { TrainingResult } from '../../../project/project-contents.ts';
import { Thumbnail } from '../../charts/Thumbnail.tsx';
import { Button } from '../../components/controls.tsx';
import { Callout, ClassTag, StatisticList } from '../../components/display.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { showScreen } from '../../state/route.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { useScale } from '../gallery/scale.tsx';
import { ConfusionMatrix } from './Confusion.tsx';
import { RecordingPredictions } from './RecordingPredictions.tsx';
import { RoundsFigure } from './RoundsFigure.tsx';
import { StagesFigure } from './StagesFigure.tsx';

function countItemsByClass({ classes, classOf, source }: TrainingResult['prediction']) {
  const counts = classes.map(() => ({ labeled: 0, guessed: 0 }));
  for (let item = 0; item < classOf.length; item++) counts[classOf[item]][source[item] ? 'labeled' : 'guessed']++;
  return counts;
}

export function TrainingSummary({ result }: { result: TrainingResult }) {
  const { prediction, profiles, pipeline } = result;
  const currentClasses = useSession(({ labels }) => labels.classes);
  const classes = useMemo(() => resolveResultClasses(result, currentClasses), [result, currentClasses]);
  const counts = useMemo(() => countItemsByClass(prediction), [prediction]);
  const { series, answerKey, recordings } = getSignals();
  const score = useMemo(() => {
    if (!answerKey) return undefined;
    const isLabeled = (item: number) => prediction.source[item] > 0;
    const overlapsLabel = createOverlapPredicate(series, findIndices(series.ids.length, isLabeled));
    const names = classes.map(({ name }) => name);
    return scoreAgainstGroundTruth(answerKey, names, prediction.classOf, isLabeled, (item) =>
      overlapsLabel(series, item),
    );
  }, [series, answerKey, classes, prediction]);
  const audit = useSession(getCurrentAudit);
  const auditedAccuracy = audit?.endedAt ? computeAuditResult(audit, currentClasses).accuracy : undefined;
  const representation = getPipelineMethod('representation', pipeline);
  const { extents } = useScale();
  const lanes = useMemo(
    () =>
      profiles.map(({ channels }) =>
        channels.map(({ typical, low, high }, channel) => ({
          values: typical,
          bars: Boolean(getSignals().series.features),
          band: [low, high] as const,
          extent: representation.ignoresLevel || extents === 'loading' ? undefined : extents?.[channel],
        })),
      ),
    [profiles, extents, representation],
  );
  const itemCount = prediction.classOf.length;
  const labeledCount = counts.reduce((sum, count) => sum + count.labeled, 0);
  const classIndicesBySlot = [...classes.keys()].sort((a, b) => classes[a].slot - classes[b].slot);

  return (
    <div className="stack">
      {classes.length === 1 && (
        <Callout tone="warning">Only one class is labeled, so every series gets it. Label a second class.</Callout>
      )}
      <section className="panel stack">
        <StatisticList
          facts={{
            Labeled: formatCount(labeledCount),
            Guessed: formatCount(itemCount - labeledCount),
            ...(score?.scored ? { 'Accuracy, by the answer key': formatPercent(score.right / score.scored, 1) } : {}),
            ...(auditedAccuracy && {
              'Audited accuracy': `${formatProportion(auditedAccuracy.value)} (${formatInterval(auditedAccuracy)})`,
            }),
            Model: getPipelineMethod('model', pipeline).name,
            'Compared by': representation.name,
          }}
        />
        <p className="row wrap">
          <span className="muted">Before you rely on the guesses:</span>
          <Button onClick={() => showScreen('review')}>Look for what was missed</Button>
          {!auditedAccuracy && <Button onClick={() => showScreen('audit')}>Measure the accuracy</Button>}
        </p>
        <div className="class-cards">
          {classIndicesBySlot.map((classIndex) => (
            <button
              key={classes[classIndex].id}
              type="button"
              className="class-card"
              onClick={() =>
                updateGalleryView({ trainTab: 'guesses', guessClass: classes[classIndex].id, focus: undefined })
              }
            >
              <span className="row">
                <ClassTag {...classes[classIndex]} />
                <strong className="grow numeric">
                  {formatCount(counts[classIndex].labeled + counts[classIndex].guessed)}
                </strong>
              </span>
              <Thumbnail lanes={lanes[classIndex]} height={72} color={classes[classIndex].color} />
              <span className="row muted small">
                <span className="grow">{formatCount(counts[classIndex].labeled)} labeled</span>
                {formatPercent((counts[classIndex].labeled + counts[classIndex].guessed) / itemCount)} of all
              </span>
            </button>
          ))}
        </div>
        <p className="muted small">
          Each plot is the labeled series behind most of its class. The band holds four in five of the class.{' '}
          {prediction.note}
        </p>
      </section>
      {recordings && <RecordingPredictions recordings={recordings} classes={classes} classOf={prediction.classOf} />}
      {result.rounds.length > 1 && <RoundsFigure rounds={result.rounds} />}
      {prediction.stages && <StagesFigure stages={prediction.stages} classes={classes} />}
      {score && score.scored > 0 && <ConfusionMatrix score={score} classes={classes} />}
    </div>
  );
}
