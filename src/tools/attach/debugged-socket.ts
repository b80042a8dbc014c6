import { join } from 'node:path';
import { shortHash } from '../../support/names.js';
import { ensurePrivate, socketFolder } from '../../support/private-folder.js';

/** A name that starts with this is that of a terminal in a test. No tab's name has a colon. */
export const DEBUGGED_PREFIX = 'test:';

export function debuggedSocket(name: string): string {
  return join(ensurePrivate(socketFolder(process.env.TTYSNAP_RUNTIME_DIR, 'runtime')), `d-${shortHash(name)}.sock`);
}
