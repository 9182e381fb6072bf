import { useEffect } from 'react';
import { UNLABELED } from '../../../data/label.ts';
import { isBlobBacked } from '../../../data/samples/stored-recording.ts';
import { locateSeries } from '../../../data/series/trace.ts';
import type { SpectralAnalysis } from '../../../numerics/signal/spectrogram.ts';
import { getRunningAudit } from '../../../project/audit-state.ts';
import { findContainingRecording } from '../../../project/context-excerpts.ts';
import { scheduleAfterPaint } from '../../charts/after-paint.ts';
import { prefetchQuery, type SampleQuery } from '../../charts/loading/sample-loader.ts';
import { createSpectrogramQuery, useSpectralAnalysis } from '../../charts/loading/spectra.ts';
import { createTraceQuery } from '../../charts/loading/traces.ts';
import { getContextRange } from '../../charts/RecordingChart.tsx';
import { getFullRange, getTraceSpec } from '../../charts/signal-figure.ts';
import { getSignals, useSession } from '../../state/session.ts';
import { getVisibleItems } from '../../state/visible-items.ts';

/** The items that a class key or an arrow key would focus after `item`, the most likely first. */
function listNextItems(item: number): number[] {
  const session = useSession.getState();
  const audit = session.place.screen === 'audit' ? getRunningAudit(session) : undefined;
  if (audit) return audit.checks.slice(audit.answers.length + 1, audit.answers.length + 3).map((check) => check.item);
  const items = getVisibleItems(session);
  const position = items.indexOf(item);
  const nextUnlabeled = items.subarray(position + 1).find((other) => session.labels.classOf[other] === UNLABELED);
  const candidates = [nextUnlabeled, items[position + 1], items[position + 2], items[position - 1]];
  return [...new Set(candidates)].filter((candidate) => candidate !== undefined);
}

/** The queries that `FocusPanel` makes for `item`. There are none for samples in memory, which need no prefetch. */
function listFocusQueries(item: number, analysis: SpectralAnalysis | undefined): SampleQuery[] {
  const { series, recordings } = getSignals();
  if (series.values || !isBlobBacked(locateSeries(series, item).recording)) return [];
  const queries = [createTraceQuery(getTraceSpec({ series, item }, item, getFullRange({ series, item })))];
  if (analysis) queries.push(createSpectrogramQuery(series, item, analysis, 'large'));
  const recordingIndex = recordings ? findContainingRecording(recordings, series, item) : -1;
  if (!recordings || recordingIndex < 0) return queries;
  const range = getContextRange(recordings, recordingIndex, series, item);
  return [
    ...queries,
    createTraceQuery(getTraceSpec({ series: recordings, item: recordingIndex }, recordingIndex, range)),
  ];
}

/** Loads the plots of the items after `item`, so that a key press does not wait for storage. */
export function usePrefetch(item: number): void {
  const { series } = getSignals();
  const { analysis } = useSpectralAnalysis(series.kind === 'sound' ? series : undefined);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `edges` identifies the analysis
  useEffect(() => {
    if (series.values) return;
    const cancellations: (() => void)[] = [
      scheduleAfterPaint(() => {
        for (const nextItem of listNextItems(item))
          cancellations.push(...listFocusQueries(nextItem, analysis).map(prefetchQuery));
      }),
    ];
    return () => {
      for (const cancel of cancellations) cancel();
    };
  }, [series, item, analysis?.edges]);
}
