// Where node-pty would load, and then crash or stay silent.
import { existsSync, readFileSync } from 'node:fs';
import { isBuiltOnThisSystem } from './node-pty.js';

const ON_BUN =
  'Bun is not supported, because node-pty cannot read from a terminal there. Run the tests with Node 20 or later. ' +
  '"bun run vitest" does so, unless it is given --bun.';

const ON_MUSL =
  'this system uses musl, as Alpine does, and node-pty comes built for glibc. Build it here with: ' +
  'apk add python3 make g++ && npm_config_build_from_source=true npm rebuild node-pty';

const MEMORY_MAP = '/proc/self/maps';

function usesMusl(): boolean {
  return (
    process.platform === 'linux' && existsSync(MEMORY_MAP) && readFileSync(MEMORY_MAP, 'utf8').includes('/ld-musl-')
  );
}

let isKnownToWork: boolean = false;

/** Throws, with the remedy, if node-pty must not be loaded. */
export function refuseUnsupportedSystem(): void {
  if (isKnownToWork) return;
  if (process.versions.bun) throw new Error(ON_BUN);
  if (usesMusl() && !isBuiltOnThisSystem()) throw new Error(ON_MUSL);
  isKnownToWork = true;
}
