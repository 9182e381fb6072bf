// Runs one job in a separate process, so that peak memory is measured in isolation.
import { readFileSync } from 'node:fs';
import { threads } from 'exemplar';
import { type PeerJobRequest, runJob } from './jobs.ts';

const request: PeerJobRequest & { file: string } = JSON.parse(readFileSync(0, 'utf8'));
const initialRssBytes = process.memoryUsage.rss();
const bytes = readFileSync(request.file);
const result = await runJob(request, new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8), threads());
// Not resourceUsage, whose peak starts at that of the parent process.
const peakRssBytes = 1024 * Number(readFileSync('/proc/self/status', 'utf8').match(/VmHWM:\s*(\d+)/)?.[1]);
console.log(JSON.stringify({ ...result, bytes: peakRssBytes - initialRssBytes }));
