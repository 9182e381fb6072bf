import type { Dataset, SeriesSet, SeriesSummary } from '../../../data/series/series-set.ts';
import { createIndexRange } from '../../../numerics/arrays.ts';
import { getEvenlySpacedRows } from '../../../numerics/points.ts';
import { ItemChart } from '../../charts/ItemChart.tsx';
import { DatasetStatistics } from '../gallery/DatasetStatistics.tsx';
import { Overview } from '../gallery/Overview.tsx';
import { Samples } from '../gallery/Samples.tsx';

const PREVIEW_ITEM_COUNT = 6;

interface Props {
  /** The unsegmented recordings, if they are being segmented or are too few to label whole. */
  whole?: SeriesSet;
  made?: Dataset & { summary: SeriesSummary };
}

export function Preview({ whole: recordings, made: dataset }: Props) {
  const itemCount = dataset?.summary.items ?? 0;
  const isSegmented = dataset?.series.facts?.recording !== undefined;
  return (
    <>
      {recordings && <Overview title="Overview" recordings={recordings} items={dataset?.series} />}
      {dataset && (
        <section className="panel stack preview">
          <DatasetStatistics summary={dataset.summary} classes={dataset.classes} />
          {!recordings && <ItemChart series={dataset.series} item={0} label="Plot of the first series" />}
          {(isSegmented || !recordings) && (
            <Samples
              series={dataset.series}
              items={
                isSegmented
                  ? getEvenlySpacedRows({ count: itemCount }, PREVIEW_ITEM_COUNT)
                  : [...createIndexRange(Math.min(PREVIEW_ITEM_COUNT, itemCount))]
              }
            />
          )}
        </section>
      )}
    </>
  );
}
