import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { getSeriesMetadata } from '../../src/data/series/metadata.ts';
import { getNativeChannel } from '../../src/data/series/native-channels.ts';
import { getChannel } from '../../src/data/series/series-set.ts';
import { readSeries } from '../../src/io/import/read.ts';
import { loadFiles } from '../../src/platform/node/files.ts';
import { hasPublicData, PUBLIC_DATA } from '../support/files.ts';
import { readPlain } from '../support/reading.ts';
import cases from './files.json';

if (!hasPublicData) console.warn('Skipping the tests on public data: ../shared/data is absent.');
const FORMATS = join(PUBLIC_DATA, 'formats');
const readPath = async (path, options?) => readSeries(await loadFiles([path]), options);

async function checkFile({ file, own, options, items, lengths, gaps, sizes, sums, ...expectedFields }) {
  const { series, classes } = await readPath(join(own ? 'test/fixtures' : FORMATS, file), options);
  const { marks = [] } = getSeriesMetadata(series, 0);
  expect([series.ids.length, series.channels]).toEqual([items, lengths.length]);
  lengths.forEach((length, channel) => {
    const samples = series.ids.flatMap((_, item) => [...getNativeChannel(series, item, channel).values]);
    const sumTerms = (term) => samples.reduce((sum, value, index) => sum + (term(value, index) || 0), 0);
    expect([samples.length, samples.filter(Number.isNaN).length]).toEqual([length, gaps[channel]]);
    expect(Math.abs(sumTerms(Math.abs) - sizes[channel])).toBeLessThanOrEqual(1e-10 * sizes[channel]);
    expect(Math.abs(sumTerms((value, index) => value * Math.cos(index)) - sums[channel])).toBeLessThanOrEqual(
      1e-10 * sizes[channel],
    );
  });
  expect({
    classes,
    classCount: new Set(classes).size,
    ids: series.ids,
    names: series.named,
    rates: lengths.map((_, channel) => getNativeChannel(series, 0, channel).rate),
    marks: marks.map(({ start, text }) => [start, text]),
  }).toMatchObject(expectedFields);
}

describe('files read as their own libraries read them', () => {
  it.each(cases.filter(({ own }) => own))('$file $options', checkFile);
});

describe.skipIf(!hasPublicData)('public files', () => {
  it.each(cases.filter(({ own }) => !own))('$file $options', checkFile);

  it('gives the cause for every other one', async () => {
    const causes = {
      hdf5: /7\.3.*-v7/,
      string: /holds text/,
      json: /JSON/,
      geometry: /No column holds numbers/,
      xlsx: /line \d+.*is not a/,
    };
    const others = readdirSync(FORMATS, { recursive: true }).filter(
      (name) => /\.(?!dat|atr)/.test(name) && !/expected/.test(name) && !cases.some(({ file }) => file === name),
    );
    expect(others).toHaveLength(11);
    for (const name of others) {
      const [, cause] = Object.entries(causes).find(([word]) => name.includes(word));
      await expect(readPath(join(FORMATS, name)), name).rejects.toThrow(cause);
    }
  });

  it('reads the annotations that rdann prints', async () => {
    const printed = readFileSync(join(FORMATS, 'wfdb/100.atr.expected-rdann.txt'), 'utf8').trim().split('\n');
    const expected = printed
      .map((line) => line.trim().split(/\s+/))
      .map((cells) => [Number(cells[1]), cells[2] === '+' ? cells[6] : cells[2]]);
    const { series } = await readPath(join(FORMATS, 'wfdb/100'));
    expect(getSeriesMetadata(series, 0).marks.map(({ start, text }) => [start, text])).toEqual(expected);
  });

  it('reads each small case', async () => {
    const directory = join(PUBLIC_DATA, 'cases');
    for (const [name, { values, errorMentions }] of Object.entries(
      JSON.parse(readFileSync(join(directory, 'expected.json'), 'utf8')),
    )) {
      const reading = readPlain(await loadFiles([join(directory, name)]));
      if (errorMentions) await expect(reading, name).rejects.toThrow(errorMentions);
      else expect((await reading).channels, name).toEqual(values);
    }
  });

  it('reads every UCR training file exactly', async () => {
    for (const set of readdirSync(join(PUBLIC_DATA, 'ucr'))) {
      const path = join(PUBLIC_DATA, 'ucr', set, `${set}_TRAIN.tsv`);
      const lines = readFileSync(path, 'utf8').trim().split(/\r?\n/);
      const { series, classes } = await readPath(path);
      expect(series.ids, set).toHaveLength(lines.length);
      const mismatchIndex = lines.findIndex((line, item) => {
        const [label, ...expected] = line
          .replace(/(\tNaN)+$/, '')
          .split('\t')
          .map(Number);
        const values = getChannel(series, item, 0);
        const isSame =
          values.length === expected.length && expected.every((value, index) => Object.is(value, values[index]));
        return !isSame || classes?.[item] !== String(label);
      });
      expect(mismatchIndex, set).toBe(-1);
    }
  });
});
