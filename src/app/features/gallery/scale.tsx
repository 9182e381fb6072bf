import { useSharedExtents } from '../../charts/extent.ts';
import { Menu, type Options } from '../../components/controls.tsx';
import { getSignals, updateViewState, useSession } from '../../state/session.ts';
import type { ViewState } from '../../state/view-state.ts';

/** Cards share a y-axis unless the user overrides it, or most series would look flat on the shared axis. */
export function useScale() {
  const { series } = getSignals();
  const fixedScale = useSession(({ place }) => place.scale) ?? (series.kind === 'sound' ? 'spectrogram' : undefined);
  const { extents, legible } = useSharedExtents((fixedScale ?? 'shared') === 'shared' ? series : undefined);
  const scale = fixedScale ?? (legible ? 'shared' : 'own');
  return { scale, extents: scale === 'shared' ? extents : undefined };
}

export function ScaleMenu() {
  const options: Options<NonNullable<ViewState['scale']>> =
    getSignals().series.kind === 'sound'
      ? [
          ['spectrogram', 'Spectrogram'],
          ['shared', 'Waveform, shared y-axis'],
          ['own', 'Waveform, own y-axis'],
        ]
      : [
          ['shared', 'Shared y-axis'],
          ['own', 'Own y-axis'],
        ];
  const { scale } = useScale();
  if (getSignals().series.features) return null;
  return (
    <Menu
      aria-label="Plots on the cards"
      value={scale}
      options={options}
      onChange={(selectedScale) => updateViewState({ scale: selectedScale })}
    />
  );
}
