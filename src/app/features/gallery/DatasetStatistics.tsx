import { useMemo } from 'react';
import { formatCount, formatRate } from '../../../common/text-format.ts';
import type { Dataset, SeriesSummary } from '../../../data/series/series-set.ts';
import { listDistinctClasses } from '../../../methods/evaluation/ground-truth.ts';
import { StatisticList } from '../../components/display.tsx';

type Props = { summary: SeriesSummary; classes?: Dataset['classes']; subjectCount?: number };

export function DatasetStatistics({ summary, classes, subjectCount }: Props) {
  const { items, channels, length, missing, table, rate } = summary;
  const classCount = useMemo(() => classes && listDistinctClasses(classes).length, [classes]);
  const lengthText =
    length.min === length.max ? formatCount(length.max) : `${formatCount(length.min)} to ${formatCount(length.max)}`;
  const sizes: Record<string, string> = table
    ? { Items: formatCount(items), Features: lengthText }
    : { Series: formatCount(items), 'Samples each': lengthText, Channels: formatCount(channels) };
  const statistics = {
    ...sizes,
    ...(rate && {
      Rate: rate.min === rate.max ? formatRate(rate.max) : `${formatRate(rate.min)} to ${formatRate(rate.max)}`,
    }),
    [table ? 'Missing values' : 'Missing samples']: formatCount(missing),
    ...(subjectCount ? { Subjects: formatCount(subjectCount) } : {}),
    ...(classCount ? { Classes: formatCount(classCount) } : {}),
  };
  return <StatisticList facts={statistics} />;
}
