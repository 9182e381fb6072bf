import type { Demo } from './demo.ts';
import { heartbeats } from './heartbeats.ts';
import { vibration } from './vibration.ts';
import { wingbeats } from './wingbeats.ts';

export const demos: readonly Demo[] = [heartbeats, wingbeats, vibration];
