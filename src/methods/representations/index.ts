import { auto } from './auto.ts';
import { mfcc } from './mfcc.ts';
import { pca } from './pca.ts';
import { raw } from './raw.ts';
import type { Representation } from './representation.ts';
import { scaled } from './scaled.ts';
import { shape } from './shape.ts';
import { spectrum } from './spectrum.ts';

export const representations: readonly Representation[] = [auto, raw, shape, spectrum, mfcc, scaled, pca];
