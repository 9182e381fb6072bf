import { expose } from 'comlink';
import { runRequestsAsync } from '../../../data/samples/byte-store.ts';
import { type MinMaxPyramid, requestExtendedPyramid } from '../../../data/samples/min-max-pyramid.ts';
import type { StoredRecording } from '../../../data/samples/stored-recording.ts';

const spillToBlob = (bytes: Uint8Array) => new Blob([bytes as Uint8Array<ArrayBuffer>]);

const api = {
  extendPyramid: (recording: StoredRecording, pyramid: MinMaxPyramid, sampleCount: number) =>
    runRequestsAsync(requestExtendedPyramid(recording, pyramid, sampleCount, spillToBlob)),
};

export type PyramidApi = typeof api;

expose(api);
