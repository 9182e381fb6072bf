import { create } from 'zustand';

export interface SuspectedError {
  /** A class id. */
  readonly rival: string;
  readonly neighbors: readonly number[];
}

/** What the Review screen shows. A list stays as it is while its series are labeled, so that no card moves. */
export const useReview = create<{
  readonly items?: Int32Array;
  readonly doubts?: ReadonlyMap<number, SuspectedError>;
  /** An x and a y for each series. */
  readonly places?: Float32Array;
}>(() => ({}));
