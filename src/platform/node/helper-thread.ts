import { parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { helperApi } from '../helper.ts';

if (parentPort) expose(helperApi, nodeEndpoint(parentPort));
