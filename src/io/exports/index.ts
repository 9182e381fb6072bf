import { countsFormat } from './counts.ts';
import { csv } from './csv.ts';
import type { ExportFormat } from './format.ts';
import { labelStudio } from './label-studio.ts';
import { npz } from './npz.ts';
import { audacity, raven } from './sound-labels.ts';
import { table } from './table.ts';
import { ts } from './ts.ts';
import { ucr } from './ucr.ts';
import { wfdb } from './wfdb.ts';

/** The first is the default. */
export const exportFormats: readonly ExportFormat[] = [
  csv,
  table,
  countsFormat,
  ucr,
  ts,
  npz,
  labelStudio,
  raven,
  audacity,
  wfdb,
];
