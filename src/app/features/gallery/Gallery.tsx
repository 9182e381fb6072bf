import { useVirtualizer } from '@tanstack/react-virtual';
import { type MouseEvent, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { tinykeys } from 'tinykeys';
import { SeriesThumbnail } from '../../charts/SeriesThumbnail.tsx';
import { isTyping, KEY_BINDING_OPTIONS } from '../../components/keys.ts';
import { useSize } from '../../components/useSize.ts';
import { extendSelectionTo, moveFocus, toggleSelection, updateGalleryView } from '../../state/focus.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { getFocusedItem, getVisibleItems } from '../../state/visible-items.ts';
import { BeatTiming } from './ItemDetails.tsx';
import './gallery.css';
import { useScale } from './scale.tsx';

const MIN_CARD_WIDTH_PX = 124;
const ROW_HEIGHT_PX = 92;
const PLOT_HEIGHT_PX = 56;
const PADDING_PX = 10;

export interface CardAppearance {
  /** The colour of the line. */
  readonly color?: string;
  /** Whether `color` represents a label rather than a prediction. */
  readonly labeled?: boolean;
  readonly footer: ReactNode;
}

function handleCardClick(item: number, event: MouseEvent): void {
  if (event.shiftKey) extendSelectionTo(item);
  else if (event.ctrlKey || event.metaKey) toggleSelection(item, { keepFocused: true });
  else updateGalleryView({ focus: item });
}

/** Binds the navigation keys globally, except while a control that uses them has the focus. */
function useArrowKeys(columnCount: number): void {
  useEffect(() => {
    const offsetsByKey = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columnCount,
      ArrowDown: columnCount,
      PageUp: -4 * columnCount,
      PageDown: 4 * columnCount,
      Home: -Infinity,
      End: Infinity,
    };
    const bindings = Object.entries(offsetsByKey).flatMap(([key, offset]) => {
      const handleKey = (event: KeyboardEvent) => {
        if (isTyping(event) || (event.target as Element).closest('input')) return;
        event.preventDefault();
        moveFocus(offset, { extend: event.shiftKey });
      };
      return [
        [key, handleKey],
        [`Shift+${key}`, handleKey],
      ];
    });
    return tinykeys(window, Object.fromEntries(bindings), KEY_BINDING_OPTIONS);
  }, [columnCount]);
}

/** Shows the current screen's series as cards. The list is virtualized, so scrolling cost is independent of size. */
export function Gallery({
  label,
  getCardAppearance,
}: {
  label: string;
  getCardAppearance(item: number, position: number): CardAppearance;
}) {
  const session = useSession();
  const items = getVisibleItems(session);
  const focused = getFocusedItem(session);
  const { series } = getSignals();
  const { extents, scale } = useScale();
  const scroller = useRef<HTMLDivElement>(null);
  const columnCount = Math.max(1, Math.floor((useSize(scroller).width - 2 * PADDING_PX) / MIN_CARD_WIDTH_PX));
  const virtualizer = useVirtualizer({
    count: Math.ceil(items.length / columnCount),
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT_PX,
    paddingStart: PADDING_PX,
    paddingEnd: PADDING_PX,
    scrollPaddingStart: PADDING_PX,
    scrollPaddingEnd: PADDING_PX,
    overscan: 1,
  });
  useArrowKeys(columnCount);

  const focusedRow = useMemo(
    () => Math.floor(items.indexOf(focused ?? -1) / columnCount),
    [items, focused, columnCount],
  );
  useEffect(() => {
    // `scrollToIndex` forces a layout, so it is skipped if the card is already visible.
    const { startIndex = 0, endIndex = 0 } = virtualizer.range ?? {};
    if (focused !== undefined && !(focusedRow > startIndex && focusedRow < endIndex))
      virtualizer.scrollToIndex(focusedRow);
  }, [virtualizer, focused, focusedRow]);

  const visibleRows = virtualizer.getVirtualItems();
  const firstPosition = (visibleRows[0]?.index ?? 0) * columnCount;
  const renderedItems = items.subarray(firstPosition, firstPosition + visibleRows.length * columnCount);
  return (
    <div
      ref={scroller}
      className="gallery"
      role="listbox"
      aria-label={label}
      aria-multiselectable
      aria-activedescendant={renderedItems.includes(focused ?? -1) ? `card-${focused}` : undefined}
      tabIndex={0}
    >
      <div
        className="cards"
        style={{
          height: virtualizer.getTotalSize(),
          padding: `${visibleRows[0]?.start ?? 0}px ${PADDING_PX}px 0`,
          grid: `auto-flow ${ROW_HEIGHT_PX}px / repeat(${columnCount}, minmax(0, 1fr))`,
        }}
      >
        {Array.from(renderedItems, (item, offset) => {
          const { color, labeled, footer } = getCardAppearance(item, firstPosition + offset);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list box has the focus and the keys
            <div
              key={item}
              id={`card-${item}`}
              role="option"
              title={series.ids[item]}
              aria-selected={session.selection.has(item)}
              aria-posinset={firstPosition + offset + 1}
              aria-setsize={items.length}
              className={`card ${item === focused ? 'focused' : ''} ${labeled ? 'labeled' : ''}`}
              style={{ '--class': color } as object}
              onClick={(event) => handleCardClick(item, event)}
            >
              <SeriesThumbnail
                series={series}
                item={item}
                height={PLOT_HEIGHT_PX}
                color={color}
                extents={extents}
                spectrogram={scale === 'spectrogram'}
              />
              <BeatTiming series={series} item={item} />
              <div className="row">{footer}</div>
            </div>
          );
        })}
      </div>
    </div>
  );
}
