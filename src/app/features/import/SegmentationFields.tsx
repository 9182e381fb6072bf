import { getSeriesLength, type SeriesSet } from '../../../data/series/series-set.ts';
import type { ReadOptions } from '../../../io/read-options.ts';
import { DEFAULT_THRESHOLD } from '../../../methods/segmentation/events.ts';
import { getSegmentationMode, type SegmentationMode } from '../../../methods/segmentation/options.ts';
import { MenuField } from '../../components/controls.tsx';
import { DeferredListField, DeferredTextField } from './DeferredTextField.tsx';
import { changeOptions } from './importing.ts';

const SEGMENTATION_DESCRIPTIONS: Record<SegmentationMode | '', string> = {
  '': 'Each series is labeled as a whole.',
  windows: 'Pieces of one length. Give samples, or a time such as 2s or 5min.',
  events: 'Whatever rises above the noise, such as a call or a knock.',
  annotations: 'Each annotation of the file, with its text as the class.',
  beats: 'Each heartbeat of an ECG, with the intervals around it.',
};

/** Returns a round window length that yields a few hundred windows. */
function suggestWindowLength(recordings: SeriesSet): string {
  const [length, rate] = [getSeriesLength(recordings, 0), recordings.facts?.rate?.[0]];
  const targetSampleCount = Math.max(
    Math.min(32, length / 2),
    Math.min(length / 200, recordings.kind === 'sound' ? Infinity : 2000),
  );
  const durations = [
    [0.1, '100ms'],
    [1, '1s'],
    [2, '2s'],
    [5, '5s'],
    [10, '10s'],
    [30, '30s'],
    [60, '1min'],
    [600, '10min'],
    [3600, '1h'],
    [86_400, '1d'],
  ] as const;
  const duration = rate && durations.findLast(([seconds]) => seconds * rate <= 2 * targetSampleCount);
  return duration && duration[0] * rate >= targetSampleCount / 4
    ? duration[1]
    : String(2 ** Math.max(0, Math.floor(Math.log2(targetSampleCount))));
}

export function SegmentationFields({
  whole,
  channels,
  options,
  onChange = changeOptions,
  hasRateField = true,
}: {
  whole?: SeriesSet;
  channels?: string[];
  options: ReadOptions;
  onChange?(changes: ReadOptions): void;
  hasRateField?: boolean;
}) {
  const segmentation = getSegmentationMode(options);
  const rate = whole?.facts?.rate?.[0];
  if (whole?.features || !(whole || segmentation || channels?.some(Boolean) || options.channels || options.rate))
    return null;
  const selectSegmentation = (method: SegmentationMode | '') =>
    onChange({
      cut: method || undefined,
      window: method === 'windows' && whole ? suggestWindowLength(whole) : undefined,
      step: undefined,
      threshold: undefined,
    });
  return (
    <>
      <MenuField
        label="Cut into"
        about={SEGMENTATION_DESCRIPTIONS[segmentation ?? '']}
        value={segmentation ?? ''}
        options={[
          ['', 'Do not cut'],
          ['windows', 'Windows'],
          ['events', 'Events'],
          ['beats', 'Heartbeats'],
          ['annotations', 'The file’s annotations', !whole?.facts?.marks],
        ]}
        onChange={selectSegmentation}
      />
      <div className="field-pairs">
        {segmentation && (
          <DeferredTextField
            label="Window"
            placeholder="Automatic"
            value={options.window}
            onCommit={(window) => onChange({ window })}
          />
        )}
        {(segmentation === 'windows' || (segmentation === 'annotations' && options.window)) && (
          <DeferredTextField
            label="Step"
            placeholder="One window"
            value={options.step}
            onCommit={(step) => onChange({ step })}
          />
        )}
        {segmentation === 'events' && (
          <DeferredTextField
            label="Times the noise"
            type="number"
            value={options.threshold ?? DEFAULT_THRESHOLD}
            onCommit={(text) => onChange({ threshold: text === undefined ? undefined : Number(text) })}
          />
        )}
        {hasRateField && (segmentation || rate || options.rate) && (
          <DeferredTextField
            label="Samples a second"
            type="number"
            placeholder={rate ? `${Number(rate.toPrecision(6))}` : 'Unknown'}
            value={options.rate}
            onCommit={(text) => onChange({ rate: text === undefined ? undefined : Number(text) })}
          />
        )}
      </div>
      {(options.channels || (channels && (channels.length > 1 || channels[0]))) && (
        <DeferredListField
          label="Channels to keep"
          placeholder={`All: ${channels?.map((name, channelIndex) => name || channelIndex + 1).join(', ')}`}
          value={options.channels}
          onCommit={(selectedChannels) => onChange({ channels: selectedChannels })}
        />
      )}
    </>
  );
}
