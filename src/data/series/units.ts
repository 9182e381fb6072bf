import { InputError } from '../../common/errors.ts';
import { mapViewChannels } from '../samples/stored-recording.ts';
import { type Channel, getChannel, type SeriesSet } from './series-set.ts';
import { getValues } from './series-views.ts';

const PREFIX_FACTORS = new Map(
  Object.entries({
    G: 1e9,
    M: 1e6,
    k: 1e3,
    K: 1e3,
    h: 100,
    c: 0.01,
    m: 1e-3,
    u: 1e-6,
    U: 1e-6,
    μ: 1e-6,
    n: 1e-9,
    p: 1e-12,
  }),
);
const PREFIX_SYMBOLS: Record<string, string> = { kilo: 'k', milli: 'm', micro: 'u', nano: 'n' };

/** Lower-case spellings, each with its base unit and its size in that unit. */
const UNIT_SYNONYMS: readonly (readonly [pattern: RegExp, baseUnit: string, factor: number])[] = [
  [/^volts?$/, 'v', 1],
  // Devices that write only capitals mean millivolts by MV.
  [/^mv$/, 'v', 1e-3],
  [/^m\/(s\^?2|s\/s)$|^ms\^?-2$/, 'm/s2', 1],
  [/^g$/, 'm/s2', 9.80665],
  [/^(°|deg(rees?)?)(\/s(ec)?)$|^dps$/, 'rad/s', Math.PI / 180],
  [/^(°|deg(rees?)?)$/, 'rad', Math.PI / 180],
  [/^(°|deg(rees?)?)?c(elsius)?$/, '°c', 1],
  [/^percent$/, '%', 1],
  [/^(bpm|1?\/min)$/, 'bpm', 1],
  [/^mmhg$/, 'pa', 133.322387415],
];

const normalizeUnit = (unit: string) =>
  unit
    .normalize('NFKC')
    .replace(/\s/g, '')
    .replace(/^(kilo|milli|micro|nano)/i, (prefix) => PREFIX_SYMBOLS[prefix.toLowerCase()]);

/** Returns the unit parsed without a prefix and, if its first letter can be one, with it. */
function parseUnit(unit: string): { baseUnit: string; factor: number }[] {
  const resolveSynonym = (symbol: string, prefixFactor: number) => {
    const lowerCase = symbol.toLowerCase();
    const [, baseUnit = lowerCase, factor = 1] = UNIT_SYNONYMS.find(([pattern]) => pattern.test(lowerCase)) ?? [];
    return { baseUnit, factor: prefixFactor * factor };
  };
  const prefixFactor = unit.length > 1 && PREFIX_FACTORS.get(unit[0]);
  return [resolveSynonym(unit, 1), ...(prefixFactor ? [resolveSynonym(unit.slice(1), prefixFactor)] : [])];
}

/** Returns the multiplier from `sourceUnit` to `targetUnit`: 1 if either is unknown, undefined if they are incompatible. */
export function getConversionFactor(sourceUnit = '', targetUnit = ''): number | undefined {
  if (!sourceUnit || !targetUnit || sourceUnit === targetUnit) return 1;
  for (const source of parseUnit(normalizeUnit(sourceUnit)))
    for (const target of parseUnit(normalizeUnit(targetUnit)))
      if (source.baseUnit === target.baseUnit) return Number((source.factor / target.factor).toPrecision(15));
  return undefined;
}

/** Multiplies each channel by its factor, including the samples kept at a slower channel's own rate. */
function scaleChannels(series: SeriesSet, factors: readonly number[]): SeriesSet {
  if (factors.every((factor) => factor === 1)) return series;
  const slower = series.facts?.slower?.map((channels) =>
    channels?.map(
      (channel, index) => channel && { ...channel, values: channel.values.map((value) => value * factors[index]) },
    ),
  );
  const described = { ...series, ...(slower && { facts: { ...series.facts, slower } }) };
  if (series.views) {
    const views = mapViewChannels(series.views, (channels) =>
      channels.map((layouts, index) =>
        layouts.map((layout) => ({ ...layout, unitFactor: (layout.unitFactor ?? 1) * factors[index] })),
      ),
    );
    return { ...described, views };
  }
  const scaled = { ...described, values: getValues(series).slice() };
  for (let item = 0; item < series.ids.length; item++) {
    for (const [channelIndex, factor] of factors.entries()) {
      const values = getChannel(scaled, item, channelIndex);
      for (let index = 0; index < values.length; index++) values[index] *= factor;
    }
  }
  return scaled;
}

/** Converts `series`, whose channels are in the order of `targetChannels`, to their units. */
export function convertUnits(series: SeriesSet, targetChannels: readonly Channel[], subject: string): SeriesSet {
  if (!series.named) return series;
  const factors = series.named.map(({ name, unit }, index) => {
    const targetUnit = targetChannels[index].unit;
    const factor = getConversionFactor(unit, targetUnit);
    if (factor !== undefined) return factor;
    throw new InputError(
      `${subject} cannot go together: the channel "${name || index + 1}" is in ${targetUnit} and in ${unit}, and there is no conversion between those units. Leave out that channel (--channels), or the files in one of the units.`,
    );
  });
  const named = series.named.map((channel, index) => ({
    ...channel,
    unit: targetChannels[index].unit || channel.unit,
  }));
  return { ...scaleChannels(series, factors), named };
}
