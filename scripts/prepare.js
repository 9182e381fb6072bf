// Builds the package on install. It is plain JavaScript because it runs before any tool is known to be there.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

// For `npm install -g` of a git URL, npm passes `global` on to the install that it runs in its temporary clone. That
// fetches no build tools, and leaves a link to the clone where the package is about to be unpacked.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  const target = join(execSync('npm root -g', { encoding: 'utf8' }).trim(), 'exemplar');
  if (existsSync(target) && realpathSync(target) === realpathSync('.')) {
    rmSync(target);
    mkdirSync(target);
  }
}
const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };
if (!existsSync('node_modules/vite'))
  execSync('npm ci --prefix . --include=dev --ignore-scripts', { stdio: 'inherit', env });
execSync('npm run build', { stdio: 'inherit', env });
