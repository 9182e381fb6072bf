import { findMethod, type RawSettings, resolveSettings } from '../../common/method.ts';
import type { Distance, PairCost, RowShape } from './distance.ts';
import { dtw } from './dtw.ts';
import { euclidean } from './euclidean.ts';

export const distances: readonly Distance[] = [euclidean, dtw];

/** A distance as plain data, for another thread or a fitted model. */
export interface DistanceChoice {
  readonly id: string;
  readonly settings: RawSettings;
}

export const EUCLIDEAN: DistanceChoice = { id: euclidean.id, settings: {} };

export function getDistance({ id }: DistanceChoice): Distance {
  return findMethod('distance', distances, id);
}

export function getPairCost(choice: DistanceChoice, shape: RowShape): PairCost {
  return getDistance(choice).cost(shape, resolveSettings(getDistance(choice), choice.settings));
}
