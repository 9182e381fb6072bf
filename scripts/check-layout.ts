// Part of the lint: checks the import order of the layers, import cycles between directories, and directory sizes.
import { globSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A directory of `src` imports only from itself and from those before it. */
const LAYERS = 'common numerics data methods io engine project lab platform library app cli'.split(' ');
const MAX_FILE_COUNT = 25;
const RELATIVE_IMPORT = /(?:from|import)\s*\(?'(\.\.?\/[^'?]+)/g;

const paths = globSync('{src,test,e2e,bench,scripts}/**/*.{ts,tsx,css}').map((path) => path.replaceAll('\\', '/'));
const problems: string[] = [];
/** For each directory, the directories that it imports from, with one example. */
const dependencies = new Map<string, Map<string, string>>();

const getLayerIndex = (path: string) => LAYERS.indexOf(path.split('/')[1]);

function addDependency(from: string, to: string, example: string): void {
  if (from !== to) dependencies.getOrInsert(from, new Map()).set(to, example);
}

function checkImport(path: string, importedPath: string): void {
  const example = `${path} imports ${importedPath}`;
  if (getLayerIndex(importedPath) > getLayerIndex(path)) problems.push(`${example}, which is in a higher layer.`);
  const [from, to] = [path, importedPath].map((file) => posix.dirname(file).split('/'));
  addDependency(from.join('/'), to.join('/'), example);
  // Two sibling directories also depend on each other through their subdirectories.
  const depth = from.findIndex((name, index) => name !== to[index]) + 1;
  if (depth > 0 && to.length >= depth)
    addDependency(`${from.slice(0, depth).join('/')}/**`, `${to.slice(0, depth).join('/')}/**`, example);
}

const acyclicDirectories = new Set<string>();

function findCycles(directory: string, stack: readonly (readonly [directory: string, example: string])[]): void {
  const cycleStart = stack.findIndex(([visited]) => visited === directory);
  const examples = stack.slice(cycleStart).map(([, example]) => `\n  ${example}`);
  if (cycleStart >= 0) problems.push(`These directories import each other in a cycle:${examples.join('')}`);
  if (cycleStart >= 0 || acyclicDirectories.has(directory)) return;
  for (const [next, example] of dependencies.get(directory) ?? []) findCycles(next, [...stack, [directory, example]]);
  acyclicDirectories.add(directory);
}

// A test may use any layer.
for (const path of paths.filter((file) => file.startsWith('src/') && !file.endsWith('.test.ts'))) {
  if (getLayerIndex(path) < 0) problems.push(`${path} is in none of the layers ${LAYERS.join(', ')}.`);
  for (const [, specifier] of readFileSync(path, 'utf8').matchAll(RELATIVE_IMPORT)) {
    const importedPath = posix.join(posix.dirname(path), specifier);
    if (importedPath.startsWith('src/')) checkImport(path, importedPath);
  }
}
for (const directory of dependencies.keys()) findCycles(directory, []);
for (const [directory, { length }] of Map.groupBy(paths, (path) => posix.dirname(path)))
  if (length > MAX_FILE_COUNT) problems.push(`${directory} has ${length} files; expected at most ${MAX_FILE_COUNT}.`);

for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
