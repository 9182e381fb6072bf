import { useMemo, useState } from 'react';
import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { computeSum } from '../../../numerics/arrays.ts';
import { drawChecks, tallyClasses } from '../../../project/audit/draw.ts';
import { getSignificanceLevel } from '../../../project/audit/findings.ts';
import { computeRequiredCheckCount } from '../../../project/audit/intervals.ts';
import type { Audit } from '../../../project/labels/audit-log.ts';
import type { TrainingResult } from '../../../project/project-contents.ts';
import { Button, Form, MenuField } from '../../components/controls.tsx';
import { Callout } from '../../components/display.tsx';
import { getOpenProject } from '../../state/session.ts';

const MARGIN_OPTIONS = ['20', '15', '10', '7', '5', '3', '2', '1'].map(
  (marginPoints) => [marginPoints, `± ${formatCountWithNoun(Number(marginPoints), 'point')}`] as const,
);
const EXPECTED_ACCURACY_OPTIONS = [
  ['50', 'I cannot say'],
  ...['80', '90', '95', '99'].map((percent) => [percent, `About ${percent}%`] as const),
] as const;

/**
 * Shows how many checks a margin of error requires. `earlier` is an ended audit of the same predictions, which
 * the new audit continues.
 */
export function AuditPlan({ result: { prediction }, earlier }: { result: TrainingResult; earlier?: Audit }) {
  const [marginPoints, setMarginPoints] = useState(earlier ? '5' : '10');
  const [expectedAccuracy, setExpectedAccuracy] = useState<string>('50');
  const populationSize = useMemo(
    () => computeSum(tallyClasses(prediction).map(({ unchecked }) => unchecked)),
    [prediction],
  );
  const alpha = getSignificanceLevel(1 + (earlier?.looks.length ?? 0));
  const randomCheckCount = computeRequiredCheckCount(
    Number(marginPoints) / 100,
    Number(expectedAccuracy) / 100,
    populationSize,
    alpha,
  );
  const totalCheckCount = useMemo(
    () => drawChecks(prediction, randomCheckCount).length,
    [prediction, randomCheckCount],
  );
  const answeredCount = earlier?.answers.length ?? 0;
  if (populationSize === answeredCount)
    return <Callout>Every series has been looked at, so none is left to check.</Callout>;
  return (
    <Form className="panel stack" onSubmit={() => getOpenProject().startAudit(randomCheckCount)}>
      <MenuField
        label="How closely do you need the accuracy?"
        value={marginPoints}
        options={MARGIN_OPTIONS}
        onChange={setMarginPoints}
      />
      <MenuField
        label="How often do you expect it to be right?"
        about="This only plans the checks. A better model needs fewer."
        value={expectedAccuracy}
        options={EXPECTED_ACCURACY_OPTIONS}
        onChange={setExpectedAccuracy}
      />
      <Button type="submit" look={earlier ? 'large' : 'primary large'} disabled={totalCheckCount <= answeredCount}>
        {totalCheckCount <= answeredCount
          ? 'You have checked enough for that'
          : earlier
            ? `Check ${formatCount(totalCheckCount - answeredCount)} more`
            : `Check ${formatCountWithNoun(totalCheckCount, 'series', 'series')}`}
      </Button>
      <p className="muted small">
        {formatCount(randomCheckCount)} at random from {formatCount(populationSize)}
        {totalCheckCount > randomCheckCount &&
          `, and ${formatCount(totalCheckCount - randomCheckCount)} for the rarer classes`}
        .
        {earlier &&
          ` Your ${formatCountWithNoun(answeredCount, 'answer')} so far are among them. Since you have seen a figure, the next interval is held to a stricter level.`}
      </p>
    </Form>
  );
}
