import { join } from 'node:path';
import { shortHash } from '../../support/names.js';
import { ensurePrivate, socketFolder } from '../../support/private-folder.js';

/** The prefix for the name of a terminal in a test. It cannot clash with a tab's name, which never has a colon. */
export const DEBUGGED_PREFIX = 'test:';

export function debuggedSocket(name: string): string {
  return join(ensurePrivate(socketFolder(process.env.TTYSNAP_RUNTIME_DIR, 'runtime')), `d-${shortHash(name)}.sock`);
}
