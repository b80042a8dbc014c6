// The runtime greets, and then answers one request after another, until one fails. Each message is a line of JSON.
// After `attach`, messages continue in both directions.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CommandError } from '../../support/command-error.js';
import { shortHash } from '../../support/names.js';
import { ensurePrivate, socketFolder } from '../../support/private-folder.js';

export interface Greeting {
  readonly version: string;
  readonly workspace: string;
}

/** The files of one workspace's runtime. */
export interface RuntimePaths {
  readonly workspace: string;
  readonly socket: string;
  /** Lists the open tabs, so that the next command can report which tabs ended with a killed runtime. */
  readonly tabList: string;
}

/** The paths for the working folder. */
export function findRuntimePaths(): RuntimePaths {
  const workspace = realpathSync.native('.');
  const base = join(ensurePrivate(socketFolder(process.env.TTYSNAP_RUNTIME_DIR, 'runtime')), shortHash(workspace));
  return { workspace, socket: `${base}.sock`, tabList: `${base}.json` };
}

export function unknownTab(name: string, known: readonly string[]): CommandError {
  const tabs =
    known.length > 0
      ? `The tabs here are: ${known.join(', ')}.`
      : 'There are no tabs here. Start one with the command open.';
  return new CommandError('UNKNOWN_TAB', `There is no tab ${JSON.stringify(name)}. ${tabs}`);
}
