import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

export function printMachine(): void {
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}\n`);
}

export function formatMarkdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function formatSeconds(seconds: number): string {
  return seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
}

/** Returns the first run's result and the minimum time of `runCount` runs, which excludes warm-up. */
export async function measureTime<Result>(
  callback: () => Result | Promise<Result>,
  runCount = 1,
): Promise<{ seconds: number; result: Result }> {
  const start = performance.now();
  const result = await callback();
  const seconds = (performance.now() - start) / 1000;
  return {
    result,
    seconds: runCount > 1 ? Math.min(seconds, (await measureTime(callback, runCount - 1)).seconds) : seconds,
  };
}

/** Prints `markdown`, and writes it between the `name` markers in `docs/<page>.md`. */
export function publishResults(page: string, name: string, markdown: string): void {
  console.log(`\n${name}\n\n${markdown}`);
  const path = `docs/${page}.md`;
  const [startMarker, endMarker] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  const text = readFileSync(path, 'utf8');
  if (!text.includes(startMarker) || !text.includes(endMarker))
    throw new Error(`${path} has no markers for "${name}".`);
  writeFileSync(
    path,
    `${text.slice(0, text.indexOf(startMarker))}${startMarker}\n${markdown}\n${text.slice(text.indexOf(endMarker))}`,
  );
}
