import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Loads a dependency on first use. Unlike `import()`, this works in Jest's default mode and in both builds. */
export const load: NodeJS.Require = createRequire(import.meta.url);

/** The path of a file that ships in this package. */
export function packageFile(...parts: string[]): string {
  return join(dirname(load.resolve('ttysnap/package.json')), ...parts);
}

/** This package's version. */
export function version(): string {
  return (load('ttysnap/package.json') as { version: string }).version;
}
