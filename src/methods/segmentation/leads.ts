import type { Progress } from '../../common/parallel.ts';
import { computeQuantile } from '../../numerics/arrays.ts';
import { applyZeroPhaseFilter, findPeakIndex } from '../../numerics/signal/filters.ts';
import { computeMovingAverage } from '../features/scales.ts';
import { type Block, cacheSingleBlock, createChannelReader, iterateBlocks, type SampleReader } from './blocks.ts';

/** Signals at higher rates are decimated to between this rate and twice it. */
const WORKING_RATE_HZ = 120;
/** In hertz: above the baseline's wander and most of the T wave, and below mains hum. */
const PASSBAND_HZ = { from: 5, to: 24 };
const DURATIONS_SECONDS = { complex: 0.1, interval: 2, gapEdge: 0.04 };
const PROBES_PER_INTERVAL = 24;

/** The decimated signal that beats are detected in. */
export interface WorkingGrid {
  /** Recording samples per working sample. */
  readonly step: number;
  /** In hertz, as is `rate`. */
  readonly fullRate: number;
  readonly rate: number;
  /** In working samples. Nearly every interval of this length contains a beat. */
  readonly intervalLength: number;
}

/** One block of a lead, in working samples. */
interface FilteredBlock {
  readonly band: Float64Array;
  /** The mean square of the slope, over about one complex. */
  readonly energy: Float64Array;
}

export interface Lead {
  /** The energy of the median beat. */
  readonly height: number;
  /** The median ratio of QRS amplitude to the amplitude between complexes. */
  readonly contrast: number;
  readValues(block: Block): Float64Array;
  readFiltered(block: Block): FilteredBlock;
}

export function createWorkingGrid(fullRate: number): WorkingGrid {
  const step = Math.max(1, Math.floor(fullRate / WORKING_RATE_HZ));
  const rate = fullRate / step;
  return { step, fullRate, rate, intervalLength: Math.round(DURATIONS_SECONDS.interval * rate) };
}

export function computeIntervalPeaks(values: Float64Array, { intervalLength }: WorkingGrid): Float64Array {
  return new Float64Array(Math.max(1, Math.floor(values.length / intervalLength))).map(
    (_, interval) => values[findPeakIndex(values, interval * intervalLength, (interval + 1) * intervalLength)],
  );
}

function filterBlock(
  { values, withGaps }: { values: Float64Array; withGaps: Float64Array },
  { step, rate }: WorkingGrid,
): FilteredBlock {
  const band = step > 1 ? computeMovingAverage(values, step | 1, step) : values.slice();
  for (const pass of ['low', 'low', 'high'] as const)
    applyZeroPhaseFilter(band, pass, (pass === 'low' ? PASSBAND_HZ.to : PASSBAND_HZ.from) / rate);
  const slopes = new Float64Array(band.length);
  for (let index = 1; index < band.length - 1; index++) slopes[index] = (band[index + 1] - band[index - 1]) ** 2;
  // The edges of a gap are artificial steps, so their slopes are zeroed.
  const edge = Math.round(DURATIONS_SECONDS.gapEdge * rate);
  for (let index = 0; values !== withGaps && index < band.length; index++)
    if (Number.isNaN(withGaps[index * step])) slopes.fill(0, Math.max(0, index - edge), index + edge + 1);
  return { band, energy: computeMovingAverage(slopes, Math.round(DURATIONS_SECONDS.complex * rate) | 1) };
}

/** Measures one channel over all `blocks`, whose bounds must be whole intervals. */
export function measureLead(
  reader: SampleReader,
  channel: number,
  grid: WorkingGrid,
  blocks: readonly Block[],
  progress: Progress,
): Lead {
  const readChannel = createChannelReader(reader, channel);
  const readFiltered = cacheSingleBlock(blocks, (block) => filterBlock(readChannel(block), grid));
  const [peaks, contrasts]: number[][] = [[], []];
  const probes = new Float64Array(PROBES_PER_INTERVAL);
  for (const block of iterateBlocks(blocks, progress)) {
    const { energy } = readFiltered(block);
    const length = Math.min(energy.length, grid.intervalLength);
    for (const [interval, peak] of computeIntervalPeaks(energy, grid).entries()) {
      const intervalStart = block.start + interval * grid.intervalLength * grid.step;
      if (intervalStart < block.coreStart || intervalStart >= block.coreEnd) continue;
      // Probes are located on the recording's own grid, so that rounding does not depend on the block.
      for (let i = 0; i < probes.length; i++)
        probes[i] = energy[Math.floor((peaks.length + i / probes.length) * length) - block.start / grid.step];
      peaks.push(peak);
      contrasts.push(Math.sqrt(peak / Math.max(computeQuantile(probes, 0.3), 1e-3 * peak)));
    }
  }
  const maxPeak = peaks[findPeakIndex(peaks, 0, peaks.length)];
  // Flat intervals are ignored, so a lead that was mostly disconnected is assessed on the remainder.
  const isActive = (_: number, interval: number) => peaks[interval] > 1e-8 * maxPeak && maxPeak > 1e-100;
  return {
    height: computeQuantile(peaks.filter(isActive), 0.5),
    contrast: computeQuantile(contrasts.filter(isActive), 0.5) ?? 0,
    readValues: (block) => readChannel(block).values,
    readFiltered,
  };
}

/** The first lead's band, and the leads' envelope, weighted by squared contrast. Its median beat has a height of about 1. */
export function combineLeads(leads: readonly Lead[], block: Block): { band: Float64Array; envelope: Float64Array } {
  const total = leads.reduce((sum, { contrast }) => sum + contrast ** 2, 0);
  const first = leads[0].readFiltered(block);
  const envelope = new Float64Array(first.energy.length);
  for (const lead of leads) {
    const { energy } = lead === leads[0] ? first : lead.readFiltered(block);
    const weight = lead.contrast ** 2 / total / lead.height;
    for (let index = 0; index < envelope.length; index++) envelope[index] += weight * energy[index];
  }
  for (let index = 0; index < envelope.length; index++) envelope[index] = Math.sqrt(Math.max(0, envelope[index]));
  return { band: first.band, envelope };
}
