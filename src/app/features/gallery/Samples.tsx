import type { SeriesSet } from '../../../data/series/series-set.ts';
import { useSharedExtents } from '../../charts/extent.ts';
import { SeriesThumbnail } from '../../charts/SeriesThumbnail.tsx';
import { ClassTag, IdTag } from '../../components/display.tsx';
import './gallery.css';
import { BeatTiming } from './ItemDetails.tsx';

interface Props {
  series: SeriesSet;
  items: readonly number[];
  color?: string;
  /** Returns the class to show instead of the id. */
  classOf?(item: number): { name: string; color: string } | undefined;
  /** Makes each card a button. */
  action?: { name: string; run(item: number): void };
}

/** Shows a few series as cards that cannot be labeled. */
export function Samples({ series, items, color, classOf, action }: Props) {
  const { extents, legible } = useSharedExtents(series.kind === 'sound' ? undefined : series);
  return (
    <div className="samples">
      {items.map((item) => {
        const itemClass = classOf?.(item);
        return (
          <div key={item} className="card" title={series.ids[item]}>
            <SeriesThumbnail
              series={series}
              item={item}
              height={56}
              color={itemClass?.color ?? color}
              spectrogram={series.kind === 'sound'}
              extents={legible ? extents : undefined}
            />
            <BeatTiming series={series} item={item} />
            <div className="row">{itemClass ? <ClassTag {...itemClass} /> : <IdTag id={series.ids[item]} />}</div>
            {action && (
              <button
                type="button"
                aria-label={`${action.name} ${series.ids[item]}`}
                onClick={() => action.run(item)}
              />
            )}
          </div>
        );
      })}
    </div>
  );
}
