import { useMemo } from 'react';
import { compareNames } from '../../../methods/evaluation/ground-truth.ts';
import { Menu, type Options } from '../../components/controls.tsx';
import { updateGalleryView } from '../../state/focus.ts';
import { getSignals, useSession } from '../../state/session.ts';

/** A column with more distinct values is omitted from the menu; the search box still covers it. */
const MAX_VALUE_COUNT = 200;

/** Filters the gallery by one value of an extra column. */
export function ExtraFilter() {
  const { extras } = getSignals().series;
  const extra = useSession(({ place }) => place.extra);
  const options: Options<string> = useMemo(
    () =>
      (extras ?? []).flatMap(({ name, cells }) => {
        const values = [...new Set(cells)];
        if (values.length < 2 || values.length > MAX_VALUE_COUNT) return [];
        return values
          .sort(compareNames)
          .map((value) => [JSON.stringify([name, value]), `${name}: ${value || '(blank)'}`] as const);
      }),
    [extras],
  );
  if (options.length === 0) return null;
  return (
    <Menu
      aria-label="Filter by a column"
      value={extra ? JSON.stringify(extra) : ''}
      options={[['', 'Any column value'], ...options]}
      onChange={(selectedValue) => updateGalleryView({ extra: selectedValue ? JSON.parse(selectedValue) : undefined })}
    />
  );
}
