import { DEFAULT_SETTINGS, type ProjectSettings } from '../../project/settings.ts';

/** A project's view state and settings. It is saved as it changes. */
export interface ViewState extends ProjectSettings {
  readonly screen: string;
  /** The batch on the Label screen, or 0 for all series. */
  readonly batch: number;
  /** Narrows all series: a class id, `unlabeled`, `unsure`, `noted` or nothing. */
  readonly filter: string;
  readonly search: string;
  /** Filters all series and the predictions by one value of an extra column. */
  readonly extra?: readonly [column: string, value: string];
  readonly focus?: number;
  readonly scale?: 'shared' | 'own' | 'spectrogram';
  readonly trainTab: 'summary' | 'guesses';
  /** A class id, or nothing for every class. */
  readonly guessClass: string;
  readonly guessOrder: 'least' | 'most' | 'input';
  readonly reviewTab: 'map' | 'unusual' | 'suspects' | 'similar';
  readonly mapColor: 'label' | 'guess' | 'confidence';
  readonly similarTo?: number;
  /** Whether the Readers screen shows the disagreements. */
  readonly settling?: boolean;
}

export const DEFAULT_VIEW_STATE: ViewState = {
  ...DEFAULT_SETTINGS,
  screen: 'select',
  batch: 0,
  filter: '',
  search: '',
  trainTab: 'summary',
  guessClass: '',
  guessOrder: 'least',
  reviewTab: 'map',
  mapColor: 'guess',
};
