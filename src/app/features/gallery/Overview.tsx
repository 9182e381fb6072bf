import { type ComponentProps, type ReactNode, useState } from 'react';
import { formatCountWithNoun, formatSpan } from '../../../common/text-format.ts';
import { getSeriesLength } from '../../../data/series/series-set.ts';
import { RecordingChart } from '../../charts/RecordingChart.tsx';
import { Menu } from '../../components/controls.tsx';

const MAX_MENU_OPTION_COUNT = 2000;

type Props = Omit<ComponentProps<typeof RecordingChart>, 'source'> & { title: string; children?: ReactNode };

/** Shows one whole recording at a time in a zoomable chart, with the items segmented from it. */
export function Overview({ title, children, ...chart }: Props) {
  const { recordings } = chart;
  const [selectedIndex, setSelectedIndex] = useState(0);
  const recordingIndex = Math.min(selectedIndex, recordings.ids.length - 1);
  const [length, rate] = [getSeriesLength(recordings, recordingIndex), recordings.facts?.rate?.[recordingIndex]];
  return (
    <section className="panel stack tight">
      <div className="row">
        <h2>{title}</h2>
        {recordings.ids.length > 1 ? (
          <Menu
            aria-label="Recording"
            style={{ maxWidth: '40%' }}
            value={`${recordingIndex}`}
            options={recordings.ids.slice(0, MAX_MENU_OPTION_COUNT).map((id, index) => [`${index}`, id])}
            onChange={(index) => setSelectedIndex(Number(index))}
          />
        ) : (
          <span className="clipped">{recordings.ids[0]}</span>
        )}
        <span className="muted grow">{rate ? formatSpan(length / rate) : formatCountWithNoun(length, 'sample')}</span>
        <span className="muted small">Scroll to zoom, drag to pan</span>
      </div>
      <div className="overview">
        <RecordingChart {...chart} source={recordingIndex} />
      </div>
      {children}
    </section>
  );
}
