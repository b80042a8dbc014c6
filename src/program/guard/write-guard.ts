import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../support/package.js';
import type { GuardSettings } from './settings.js';

/** The settings travel in a file, so that they reach a process whatever becomes of its variables. */
export function writeGuard(folder: string, contents: Omit<GuardSettings, 'file'>): GuardSettings {
  const settings = { ...contents, file: join(folder, 'guard.cjs') };
  const guard = JSON.stringify(packageFile('dist', 'guard.cjs'));
  writeFileSync(settings.file, `require(${guard}).install(${JSON.stringify(settings)});\n`);
  return settings;
}
