import { formatCount, formatCountWithNoun, formatPercent } from '../../../common/text-format.ts';
import type { GroundTruthScore } from '../../../methods/evaluation/ground-truth.ts';
import { computeSum } from '../../../numerics/arrays.ts';
import type { LabelClass } from '../../../project/labels/log.ts';
import { ClassTag, Table } from '../../components/display.tsx';
import { getSignals } from '../../state/session.ts';

const MAX_ROW_COUNT = 100;

export function ConfusionMatrix({ score, classes }: { score: GroundTruthScore; classes: readonly LabelClass[] }) {
  const { keyClasses, countsAs, confusion, scored, right } = score;
  // Sorted by ground-truth class, so that correct predictions fall on the diagonal.
  const columns = [...classes.keys()].sort((a, b) => (countsAs[a] >>> 0) - (countsAs[b] >>> 0));
  const hasRemappedClasses = classes.some(({ name }, classIndex) => keyClasses[countsAs[classIndex]] !== name);
  return (
    <section className="panel stack tight">
      <h2>Against the answer key</h2>
      <p className="muted small">
        {formatCount(right)} of the {formatCountWithNoun(scored, 'series', 'series')} that you did not label
        {getSignals().recordings && ', and that overlap no label,'} were guessed right.{' '}
        {hasRemappedClasses &&
          'A class that the key does not name counts as the key’s class that most of its labeled series have.'}
        {keyClasses.length > MAX_ROW_COUNT &&
          ` The table has the first ${MAX_ROW_COUNT} of the key’s ${formatCount(keyClasses.length)} classes.`}
      </p>
      <Table label="Confusion matrix" className="confusion small">
        <thead>
          <tr>
            <th>Key ↓ Guess →</th>
            {columns.map((classIndex) => (
              <th key={classIndex} scope="col">
                <ClassTag {...classes[classIndex]} />
              </th>
            ))}
            <th className="numeric">Right</th>
          </tr>
        </thead>
        <tbody>
          {keyClasses.slice(0, MAX_ROW_COUNT).map((name, trueClassIndex) => {
            const row = confusion[trueClassIndex];
            const rowTotal = computeSum(row);
            return (
              <tr key={name}>
                <th scope="row" className="clipped">
                  {name}
                </th>
                {columns.map((classIndex) => (
                  <td
                    key={classIndex}
                    className={countsAs[classIndex] === trueClassIndex ? 'right' : 'wrong'}
                    style={{ '--share': row[classIndex] && 0.2 + (0.8 * row[classIndex]) / rowTotal } as object}
                  >
                    {row[classIndex] ? formatCount(row[classIndex]) : ''}
                  </td>
                ))}
                <td className="numeric muted">
                  {rowTotal
                    ? formatPercent(
                        computeSum(row.filter((_, classIndex) => countsAs[classIndex] === trueClassIndex)) / rowTotal,
                      )
                    : '–'}
                </td>
              </tr>
            );
          })}
        </tbody>
      </Table>
    </section>
  );
}
