import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundleClassicScript } from './bundle.ts';
import { LICENCES_FILE_NAME } from './licences.ts';
import { createPolicyTag } from './policy.ts';

export const SINGLE_FILE_NAME = 'exemplar.html';

const createHashSource = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** Inlines the built app into one HTML file. This is faster than a second build, and the two cannot diverge. */
export async function writeSingleFile(appDirectory: string): Promise<void> {
  const readAppFile = (path: string) => readFileSync(join(appDirectory, path), 'utf8');
  const indexHtml = readAppFile('index.html');
  const findTag = (pattern: RegExp) => {
    const match = pattern.exec(indexHtml);
    if (!match) throw new Error(`index.html has no match for ${pattern}.`);
    return { tag: match[0], path: match[1] };
  };
  const entry = findTag(/<script .*?src="(.+?)"><\/script>/);
  const stylesheet = findTag(/<link rel="stylesheet".*?href="(.+?)">/);
  const icon = findTag(/href="([^"]+\.svg)"/);

  // Escape `</script` and `<!--`, which the HTML parser interprets even inside a JavaScript string.
  const script = (await bundleClassicScript(join(appDirectory, entry.path))).replace(/<(?=\/script|!--)/gi, '\\x3C');
  const policy = createPolicyTag([
    `script-src ${createHashSource(script)} 'wasm-unsafe-eval'`,
    "style-src 'unsafe-inline'",
    'worker-src blob:',
    'img-src data: blob:',
  ]);
  const licenceHtml = readAppFile(LICENCES_FILE_NAME).replaceAll('&', '&amp;').replaceAll('<', '&lt;');

  const replacements = [
    [findTag(/<meta http-equiv="Content-Security-Policy".*?>/).tag, policy],
    [findTag(/<link rel="manifest".*?>/).tag, ''],
    [findTag(/<link rel="apple-touch-icon".*?>/).tag, ''],
    [icon.tag, `href="data:image/svg+xml,${encodeURIComponent(readAppFile(icon.path))}"`],
    [entry.tag, ''],
    [stylesheet.tag, `<style>${readAppFile(stylesheet.path)}</style>`],
    ['</body>', `<pre id="licences" hidden>${licenceHtml}</pre>\n<script>${script}</script>\n</body>`],
  ];
  const singleFileHtml = replacements.reduce((html, [from, to]) => html.replace(from, () => to), indexHtml);
  for (const directory of [appDirectory, join(appDirectory, '..')])
    writeFileSync(join(directory, SINGLE_FILE_NAME), singleFileHtml);
}
