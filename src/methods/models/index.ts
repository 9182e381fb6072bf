import { auto } from './auto.ts';
import { gfhf } from './gfhf.ts';
import { llgc } from './llgc.ts';
import type { Model } from './model.ts';
import { oneNn } from './one-nn.ts';
import { selfTraining } from './self-training.ts';
import { svm } from './svm.ts';
import { svmLrt } from './svm-lrt.ts';

export const models: readonly Model[] = [auto, oneNn, selfTraining, gfhf, llgc, svm, svmLrt];
