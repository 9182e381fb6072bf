import type { Plugin } from 'vite';

/** Workers start from blob URLs, which inherit the page's policy. A worker loaded over HTTP would need a header. */
const COMMON_DIRECTIVES = ["default-src 'none'", 'media-src blob:', "base-uri 'none'", "form-action 'none'"];

export function createPolicyTag(directives: readonly string[]): string {
  return `<meta http-equiv="Content-Security-Policy" content="${[...COMMON_DIRECTIVES, ...directives].join('; ')}" />`;
}

/** Tooltips and the report are built with inline styles, which can load nothing that the other directives forbid. */
const HOSTED_DIRECTIVES = [
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "worker-src 'self' blob:",
  "img-src 'self' data: blob:",
  "manifest-src 'self'",
];

/** Applies to builds only, because hot reload needs inline scripts and a WebSocket. */
export function createPolicyPlugin(): Plugin {
  return {
    name: 'policy',
    apply: 'build',
    transformIndexHtml: (html) => html.replace(/<meta charset.*?>/, `$&\n    ${createPolicyTag(HOSTED_DIRECTIVES)}`),
  };
}
