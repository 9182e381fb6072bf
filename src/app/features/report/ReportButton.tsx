import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { Button } from '../../components/controls.tsx';
import { downloadBlob } from '../../state/download.ts';
import { runJob, useBusy } from '../../state/job.ts';
import { callOnPool, useSession } from '../../state/session.ts';
import { Report } from './Report.tsx';
import styles from './report.css?inline';

/** Prevents the report from running scripts or loading external resources, whatever it contains. */
const CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const POLL_INTERVAL_MS = 20;

/** Renders `contents` in a hidden container, waits for its plots, and serializes it with an image for each canvas. */
async function renderStaticHtml(title: string, contents: ReactNode, signal: AbortSignal): Promise<string> {
  const container = document.body.appendChild(document.createElement('div'));
  container.style.cssText = 'position: fixed; width: 760px; visibility: hidden';
  const root = createRoot(container);
  try {
    flushSync(() => root.render(contents));
    while (container.querySelector('[aria-busy=true]')) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
      signal.throwIfAborted();
    }
    const reportDocument = document.implementation.createHTMLDocument(title);
    const createElement = <Name extends keyof HTMLElementTagNameMap>(
      name: Name,
      properties: Partial<HTMLElementTagNameMap[Name]> = {},
    ) => Object.assign(reportDocument.createElement(name), properties);
    const charset = createElement('meta');
    charset.setAttribute('charset', 'utf-8');
    reportDocument.documentElement.lang = 'en';
    reportDocument.head.prepend(
      charset,
      createElement('meta', { httpEquiv: 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY }),
      createElement('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
      createElement('style', { textContent: styles }),
    );
    reportDocument.body.append(...container.cloneNode(true).childNodes);
    const renderedCanvases = container.querySelectorAll('canvas');
    for (const [index, clonedCanvas] of reportDocument.querySelectorAll('canvas').entries())
      clonedCanvas.replaceWith(
        createElement('img', { src: renderedCanvases[index].toDataURL(), alt: 'Plot of the series' }),
      );
    return `<!doctype html>\n${reportDocument.documentElement.outerHTML}\n`;
  } finally {
    root.unmount();
    container.remove();
  }
}

async function downloadReport(): Promise<void> {
  await runJob('Writing the report', async (call) => {
    const checksum = await callOnPool(call, (api) => api.checksum());
    const session = useSession.getState();
    const { name } = session.project;
    const html = await renderStaticHtml(name, <Report session={session} checksum={checksum} />, call.signal);
    downloadBlob(new Blob([html], { type: 'text/html' }), `${name} report.html`);
  });
}

export function ReportButton({ look }: { look?: string }) {
  return (
    <Button look={look} disabled={useBusy()} onClick={downloadReport}>
      <FileText /> Download the report
    </Button>
  );
}
