// Installs missing test browsers: with apt when running as root on Debian, otherwise only Playwright's Chromium.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { findChromium } from './chromium.ts';
import { findFirefox } from './firefox.ts';

const runCommand = (command: string) =>
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });

const canUseApt =
  process.getuid?.() === 0 &&
  existsSync('/etc/os-release') &&
  /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
const missingPackages = [findChromium() ? [] : 'chromium', findFirefox() ? [] : 'firefox-esr'].flat();

if (canUseApt && missingPackages.length)
  runCommand(`apt-get update -qq && apt-get install -y -qq ${missingPackages.join(' ')}`);
else if (missingPackages.includes('chromium')) runCommand('npx playwright install chromium');
