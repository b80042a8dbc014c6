import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pathOnDisk } from './plug-and-play.js';

/** Loads a dependency on first use. Unlike `import()`, this works in Jest's default mode and in both builds. */
export const load: NodeJS.Require = createRequire(import.meta.url);

/** The path of a file that ships in this package, whether this code runs from its source or from a build. */
export function packageFile(...parts: string[]): string {
  const root = fileURLToPath(import.meta.url.replace(/(?:dist(?:\/chunks)?|src\/support)\/[^/]+$/, ''));
  return pathOnDisk(join(root, ...parts), load);
}

/** This package's version. */
export function version(): string {
  return (load(packageFile('package.json')) as { version: string }).version;
}
