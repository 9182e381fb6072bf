import { formatCount, formatCountWithNoun } from '../../../common/text-format.ts';
import { computeSum } from '../../../numerics/arrays.ts';
import { formatInterval, formatProportion } from '../../../project/audit/estimate-format.ts';
import type { Audit, AuditResult } from '../../../project/labels/audit-log.ts';
import { ClassTag, StatisticList, Table } from '../../components/display.tsx';

export function AuditFindings({ audit, result }: { audit: Audit; result: AuditResult }) {
  const { accuracy, random, classes, sizes, checked, unansweredCount } = result;
  const classIndicesBySlot = [...sizes.keys()].sort((a, b) => sizes[a].slot - sizes[b].slot);
  return (
    <>
      <StatisticList
        facts={{
          Accuracy: formatProportion(accuracy.value),
          '95% interval': formatInterval(accuracy),
          'Random checks right': `${formatCount(random.hits)} of ${formatCount(random.drawn)}`,
          ...(random.unsure > 0 && { Unsure: formatCount(random.unsure) }),
        }}
      />
      <Table label="The audit by class" className="full findings">
        <thead>
          <tr>
            <th>Class</th>
            {['Count', 'Checked', 'Precision', '95% interval', 'Corrected count', '95% interval '].map((name) => (
              <th key={name} className="numeric">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {classIndicesBySlot.map((classIndex) => {
            const { checked: checkedCount, precision, count } = classes[classIndex];
            return (
              <tr key={sizes[classIndex].id}>
                <th scope="row">
                  <ClassTag {...sizes[classIndex]} />
                </th>
                <td className="numeric">{formatCount(sizes[classIndex].labeled + sizes[classIndex].unchecked)}</td>
                <td className="numeric">{formatCount(checkedCount)}</td>
                <td className="numeric">{checkedCount ? formatProportion(precision.value) : '–'}</td>
                <td className="numeric muted">{checkedCount ? formatInterval(precision) : '–'}</td>
                <td className="numeric">{formatCount(count.value)}</td>
                <td className="numeric muted">
                  {formatCount(count.low)} to {formatCount(count.high)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
      <p className="muted small">
        The accuracy is of the{' '}
        {formatCountWithNoun(computeSum(sizes.map(({ unchecked }) => unchecked)), 'series', 'series')} that had no label
        of their own. A count is of labels and guesses. Precision is the share of a class’s guesses that are right. A
        corrected count takes out the wrong ones and adds those that went to other classes, so the counts need not add
        up exactly.
        {checked > random.drawn &&
          ` ${formatCountWithNoun(checked - random.drawn, 'further check')} served only the rarer classes.`}
        {random.unsure > 0 && ' An unsure answer counts as a wrong guess, except in the upper limits.'}
        {audit.answers.length < audit.checks.length &&
          ` The audit was stopped after ${formatCount(audit.answers.length)} of ${formatCountWithNoun(audit.checks.length, 'check')}.`}
        {unansweredCount > 0 &&
          ` ${formatCountWithNoun(unansweredCount, 'series that was', 'series that were')} shown and not answered only widened the intervals.`}
        {checked > audit.answers.length && ' What was shown and not answered counts as unsure.'}
        {audit.looks.length > 1 &&
          ` The figures were looked at ${audit.looks.length} times, and the intervals are widened for that.`}
      </p>
    </>
  );
}
