import { CircleAlert, Info } from 'lucide-react';
import type { ReactNode } from 'react';

export function Callout({
  tone,
  action,
  children,
}: {
  tone?: 'warning' | 'problem';
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className={`callout ${tone ?? ''}`} role={tone === 'problem' ? 'alert' : 'status'}>
      {tone ? <CircleAlert /> : <Info />}
      <p className="grow">{children}</p>
      {action}
    </div>
  );
}

export function EmptyState({ title, action, children }: { title: string; action?: ReactNode; children?: ReactNode }) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function Heading({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h1>{title}</h1>
      <p className="muted">{children}</p>
    </div>
  );
}

/** Shows a class's colour with its name, so that colour is never the only cue. */
export function ClassTag({ name, color }: { name: string; color: string }) {
  return (
    <span className="class-tag" title={name}>
      <span className="swatch" style={{ background: color }} />
      <span className="clipped">{name}</span>
    </span>
  );
}

/** Truncates a long id at the start, because ids usually differ at the end. */
export function IdTag({ id }: { id: string }) {
  return (
    <span className="muted clipped" dir="rtl">
      <bdi dir="ltr">{/^\d+$/.test(id) ? `#${id}` : id}</bdi>
    </span>
  );
}

export function StatisticList({ facts }: { facts: Record<string, string> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A wide table scrolls within its panel, and the keyboard can scroll it too. */
export function Table({ label, className, children }: { label: string; className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <section className="scrolls" aria-label={label} tabIndex={0}>
      <table className={className}>{children}</table>
    </section>
  );
}
