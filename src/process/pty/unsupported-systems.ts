// Detects systems on which a program cannot be run, or on which node-pty would load and then crash.
import { existsSync, readFileSync } from 'node:fs';
import { forShell } from '../../support/text.js';
import { THIS_SYSTEM } from '../keeper/system.js';
import { isBuiltOnThisSystem, nodePtyFolder } from './node-pty.js';

const ON_BUN =
  'Bun is not supported, because it cannot read from a terminal as Node does. Run the tests with Node 20 or later. ' +
  '"bun run vitest" does so, unless it is given --bun.';

/** Suggests `npm run install`, because from npm 12 on, `npm rebuild` skips install scripts that are not approved. */
const onMusl = (): string =>
  'this system uses musl, as Alpine does, and node-pty comes built for glibc. Build it here with: apk add perl python3 ' +
  `make g++ && npm_config_build_from_source=true npm run install --prefix ${forShell(nodePtyFolder())}`;

const MEMORY_MAP = '/proc/self/maps';

function usesMusl(): boolean {
  return (
    process.platform === 'linux' && existsSync(MEMORY_MAP) && readFileSync(MEMORY_MAP, 'utf8').includes('/ld-musl-')
  );
}

let isKnownToWork: boolean = false;

/** Throws on an unsupported system, with the fix if there is one. */
export function refuseUnsupportedSystem(): void {
  if (isKnownToWork) return;
  if (process.versions.bun) throw new Error(ON_BUN);
  if (usesMusl() && !isBuiltOnThisSystem()) throw new Error(onMusl());
  if (!THIS_SYSTEM && process.platform !== 'win32') {
    throw new Error(`ttysnap cannot set up a terminal on ${process.platform} with a ${process.arch} processor.`);
  }
  isKnownToWork = true;
}
