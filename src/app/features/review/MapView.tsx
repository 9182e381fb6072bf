import { useMemo } from 'react';
import { SOURCES } from '../../../data/label.ts';
import { concatIndices, groupIndices } from '../../../numerics/arrays.ts';
import { resolveResultClasses } from '../../../project/predictions.ts';
import { MapChart } from '../../charts/MapChart.tsx';
import type { DotStyles } from '../../charts/map-rendering.ts';
import { usePalette } from '../../charts/palette.ts';
import { SeriesThumbnail } from '../../charts/SeriesThumbnail.tsx';
import { Menu } from '../../components/controls.tsx';
import { ClassTag, IdTag } from '../../components/display.tsx';
import { useReview } from '../../state/review-lists.ts';
import { openLassoSelection } from '../../state/reviewing.ts';
import { getSignals, type Session, updateViewState, useSession } from '../../state/session.ts';
import type { ViewState } from '../../state/view-state.ts';
import { getFocusedItem } from '../../state/visible-items.ts';
import { useScale } from '../gallery/scale.tsx';

const GREY = '#9aa1b1';
/** From low to high confidence. Varies in hue and saturation, to be legible in both themes and without red or green. */
const CONFIDENCE_COLORS = ['#d53e00', '#e67a1e', '#dba94f', '#9db4bd', '#5f9fce'];
const CONFIDENCE_THRESHOLDS = [0.5, 0.65, 0.8, 0.95];
/** More rings would obscure the map and slow rendering. */
const MAX_RING_COUNT = 1500;

type Coloring = ViewState['mapColor'];

const getColoring = ({ place, result }: Session): Coloring => (result ? place.mapColor : 'label');

function buildDotStyles(
  { labels, result, batches }: Pick<Session, 'labels' | 'result' | 'batches'>,
  coloring: Coloring,
): DotStyles {
  const predictedClasses = result ? resolveResultClasses(result, labels.classes) : [];
  const colors = [GREY, ...CONFIDENCE_COLORS, ...[...labels.classes, ...predictedClasses].map(({ color }) => color)];
  const firstClassColorIndex = 1 + CONFIDENCE_COLORS.length;
  const colorOf = Uint16Array.from(labels.classOf, (classIndex, item) => {
    if (result && coloring === 'confidence')
      return (
        1 +
        CONFIDENCE_THRESHOLDS.filter((threshold) => classIndex >= 0 || result.prediction.confidence[item] >= threshold)
          .length
      );
    if (classIndex >= 0) return firstClassColorIndex + classIndex;
    return result && coloring === 'guess'
      ? firstClassColorIndex + labels.classes.length + result.prediction.classOf[item]
      : 0;
  });
  // Rare colours are drawn last, so that common ones do not cover them.
  const order = groupIndices(colorOf)
    .sort((a, b) => b.length - a.length)
    .flat();
  const picks = new Set(batches.flatMap(({ items }) => items));
  for (const [item, sourceCode] of labels.source.entries()) if (SOURCES[sourceCode] === 'person') picks.add(item);
  const ringed = Int32Array.from(picks).slice(0, MAX_RING_COUNT);
  return { order: Int32Array.from(order), colorOf, colors, ringed };
}

function fadeUnselected(
  selectedItems: Int32Array,
  { order, colorOf, colors, ringed }: DotStyles,
  fadedColor: string,
): DotStyles {
  const isSelected = new Uint8Array(colorOf.length);
  for (const item of selectedItems) isSelected[item] = 1;
  return {
    order: concatIndices(
      order.filter((item) => !isSelected[item]),
      order.filter((item) => isSelected[item]),
    ),
    colorOf: colorOf.map((colorIndex, item) => (isSelected[item] ? colorIndex : colors.length)),
    colors: [...colors, fadedColor],
    ringed: ringed.filter((item) => isSelected[item]),
  };
}

export function MapColoring() {
  const session = useSession();
  const coloring = getColoring(session);
  const lacksPredictions = !session.result;
  return (
    <>
      <Menu
        aria-label="Colour by"
        value={coloring}
        options={[
          ['label', 'Colour by label'],
          ['guess', 'Colour by guess', lacksPredictions],
          ['confidence', 'Colour by confidence', lacksPredictions],
        ]}
        onChange={(mapColor) => updateViewState({ mapColor })}
      />
      {coloring === 'confidence' && (
        <span className="row muted small ramp">
          Under {CONFIDENCE_THRESHOLDS[0]}
          <span style={{ background: `linear-gradient(to right, ${CONFIDENCE_COLORS})` }} />
          over {CONFIDENCE_THRESHOLDS.at(-1)}
        </span>
      )}
    </>
  );
}

function MapTooltip({ item }: { item: number }) {
  const { labels, result } = useSession();
  const showsPredictions = useSession(getColoring) !== 'label';
  const { series } = getSignals();
  const { extents, scale } = useScale();
  const label = labels.classes[labels.classOf[item]];
  const predictedClass =
    result && showsPredictions
      ? resolveResultClasses(result, labels.classes)[result.prediction.classOf[item]]
      : undefined;
  const displayedClass = label ?? predictedClass;
  return (
    <>
      <SeriesThumbnail
        series={series}
        item={item}
        height={64}
        color={displayedClass?.color}
        extents={extents}
        spectrogram={scale === 'spectrogram'}
      />
      <div className="row">
        <IdTag id={series.ids[item]} />
      </div>
      {displayedClass && (
        <div className="row">
          <ClassTag {...displayedClass} />
          <span className="muted grow numeric">
            {label ? 'labeled' : `guess, ${result?.prediction.confidence[item].toFixed(2)}`}
          </span>
        </div>
      )}
    </>
  );
}

export function MapView({ places }: { places: Float32Array }) {
  const session = useSession();
  const { labels, result, batches } = session;
  const coloring = getColoring(session);
  const selectedItems = useReview(({ items }) => items);
  const { line } = usePalette();
  const dots = useMemo(() => {
    const baseDots = buildDotStyles({ labels, result, batches }, coloring);
    return selectedItems && selectedItems.length > 1 ? fadeUnselected(selectedItems, baseDots, line) : baseDots;
  }, [labels, result, batches, coloring, selectedItems, line]);
  return (
    <MapChart
      places={places}
      dots={dots}
      focus={getFocusedItem(session)}
      renderTooltip={(item) => <MapTooltip item={item} />}
      onLassoSelect={openLassoSelection}
    />
  );
}
