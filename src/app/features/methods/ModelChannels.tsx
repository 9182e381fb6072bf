import { useState } from 'react';
import { getChannelName } from '../../../data/series/channels.ts';
import type { SeriesSet } from '../../../data/series/series-set.ts';
import { createModelChannelChoices, findModelChannels } from '../../../methods/pipeline/model-channels.ts';
import type { Pipeline } from '../../../methods/pipeline/pipeline.ts';
import { Button, TextField } from '../../components/controls.tsx';
import './methods.css';

interface Props {
  pipeline: Pipeline;
  onChange(pipeline: Pipeline): void;
}

/** Empty if a stored choice names no channel. Jobs report that error, and the field must still let it be corrected. */
function findSelectedChannels(series: SeriesSet, { modelChannels }: Pipeline): number[] {
  try {
    return findModelChannels(series, modelChannels);
  } catch {
    return [];
  }
}

/** A checkbox for each channel of `series`. It renders nothing for one channel. */
export function ModelChannelsField({ series, pipeline, onChange }: Props & { series: SeriesSet }) {
  if (series.channels < 2 && !pipeline.modelChannels) return null;
  const allIndices = findModelChannels(series, undefined);
  const selectedIndices = new Set(findSelectedChannels(series, pipeline));
  const setChannels = (indices: readonly number[]) =>
    onChange({ ...pipeline, modelChannels: createModelChannelChoices(series, indices) });
  const toggleChannel = (channel: number) =>
    setChannels(allIndices.filter((index) => selectedIndices.has(index) !== (index === channel)));
  return (
    <details>
      <summary className="small">
        Model’s channels: {pipeline.modelChannels ? `${selectedIndices.size} of ${series.channels}` : 'all'}
      </summary>
      <div className="stack tight">
        <p className="muted small">Only these are compared. The plots still show every channel.</p>
        <div className="row">
          <Button onClick={() => setChannels(allIndices)}>All</Button>
          <Button onClick={() => setChannels([0])}>Only the first</Button>
        </div>
        <fieldset className="model-channels" aria-label="Model’s channels">
          {allIndices.map((channel) => (
            <label key={channel} className="row">
              <input
                type="checkbox"
                checked={selectedIndices.has(channel)}
                disabled={selectedIndices.size === 1 && selectedIndices.has(channel)}
                onChange={() => toggleChannel(channel)}
              />
              {getChannelName(series, channel)}
            </label>
          ))}
        </fieldset>
      </div>
    </details>
  );
}

/** The same choice as text, for a pipeline that is run on several data sets. */
export function ModelChannelsText({ pipeline, onChange }: Props) {
  const [text, setText] = useState(pipeline.modelChannels?.join(', ') ?? '');
  function updateChannels(newText: string) {
    const choices = newText.split(',').flatMap((choice) => choice.trim() || []);
    setText(newText);
    onChange({ ...pipeline, modelChannels: choices.length ? choices : undefined });
  }
  return (
    <TextField
      label="Model’s channels"
      about="Names or numbers, separated by commas."
      placeholder="All"
      value={text}
      onChange={updateChannels}
    />
  );
}
