import { useTheme } from '../state/theme.ts';
import { type Palette, PRINT_PALETTE } from './options.ts';

const paletteCache = new Map<string, Palette>();

/** Resolves the theme's CSS variables to values, because a canvas cannot use the variables. */
export function usePalette(): Palette {
  const { theme } = useTheme();
  if (!paletteCache.has(theme)) {
    const style = getComputedStyle(document.body);
    const colors = Object.keys(PRINT_PALETTE).map((name) => [name, style.getPropertyValue(`--${name}`)]);
    paletteCache.set(theme, { ...Object.fromEntries(colors), font: style.fontFamily });
  }
  return paletteCache.get(theme) as Palette;
}
