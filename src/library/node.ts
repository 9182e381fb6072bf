// The package's entry in Node: the portable library, plus files on disk and worker threads.

export { loadFiles } from '../platform/node/files.ts';
export { threads } from '../platform/node/threads.ts';
export * from './portable.ts';
