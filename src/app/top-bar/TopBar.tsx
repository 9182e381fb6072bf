import { Moon, Sun } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { IconButton } from '../components/controls.tsx';
import { formatHref, useRoute } from '../state/route.ts';
import { switchTheme, useTheme } from '../state/theme.ts';
import { OfflineButton, UpdateButton } from './Offline.tsx';

/** The document's favicon URL, which is inlined in the single-file build. */
const ICON_URL = document.querySelector<HTMLLinkElement>('link[rel=icon]')?.href;

export function TopBar({ title, children }: { title?: string; children?: ReactNode }) {
  const isDark = useTheme().theme === 'dark';
  const isStartPage = useRoute().page === 'start';
  useEffect(() => {
    document.title = title ? `${title} · Exemplar` : 'Exemplar';
  }, [title]);
  return (
    <header className="top-bar row">
      <a className="brand row" href={formatHref({ page: 'start' })} title="All projects">
        <img src={ICON_URL} alt="" width={24} height={24} />
        Exemplar
      </a>
      {title && <span className="title clipped">{title}</span>}
      {children ?? <span className="grow" />}
      {isStartPage && <OfflineButton />}
      <UpdateButton />
      <IconButton icon={isDark ? Sun : Moon} label={isDark ? 'Light theme' : 'Dark theme'} onClick={switchTheme} />
    </header>
  );
}
