import { PAPER_PIPELINE } from '../methods/pipeline/pipeline.ts';
import { DEFAULT_BUDGETS, DEFAULT_DESIGN, type Design } from './setup.ts';

export interface Preset extends Pick<Design, 'pipelines' | 'rounds' | 'split'> {
  readonly id: string;
  readonly name: string;
  readonly budgets: string;
}

const PAPER_SELECTORS = [
  'ward',
  'kmeans',
  'kmedoids',
  'gmm',
  'random',
  'density-peaks',
  'farthest-first',
  'pagerank',
  'betweenness',
  'degree',
];

export const presets: readonly Preset[] = [
  {
    id: 'auto',
    name: 'Auto, the selection paper’s advice, and random',
    pipelines: DEFAULT_DESIGN.pipelines,
    budgets: DEFAULT_BUDGETS,
  },
  {
    id: 'selection-paper',
    name: 'The selection paper’s ten selectors',
    pipelines: PAPER_SELECTORS.map((selector) => ({ ...PAPER_PIPELINE, selector })),
    budgets: DEFAULT_BUDGETS,
  },
  {
    id: 'insect-study',
    name: 'The selection paper’s insect study',
    pipelines: [
      ...['random', 'kmeans', 'kmedoids', 'ward'].map((selector) => ({
        selector,
        model: '1nn',
        representation: 'mfcc',
      })),
      ...['self-training', 'gfhf', 'llgc'].map((model) => ({ selector: 'ward', model, representation: 'mfcc' })),
    ],
    budgets: DEFAULT_BUDGETS,
    split: 'later-by-class',
  },
  {
    id: 'svm-paper',
    name: 'The SVM paper’s four methods',
    pipelines: [
      { selector: 'margin', model: 'svm' },
      { selector: 'margin', model: 'svm-lrt' },
      { selector: 'random', model: 'svm' },
      { selector: 'margin', model: 'svm', representation: 'pca' },
    ],
    budgets: '10, 15, ..., 110',
    rounds: { size: '5', start: 'random' },
  },
];
