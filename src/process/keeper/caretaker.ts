// The caretaker is a keeper without a terminal, which removes this process's temporary folders if the process dies. It
// is needed because a home outlives its terminals, and the folder of `setup` exists before its terminal does.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { toLine } from '../../support/ndjson.js';
import { packageFile } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { shared } from '../../support/shared.js';
import { dismissLater } from './idle-keepers.js';
import { Keeper } from './keeper.js';
import { findPerl } from './perl.js';

type Caretaker = Pick<Keeper, 'watch' | 'unwatch' | 'quit' | 'wasKilled'>;

interface State {
  caretaker?: Caretaker | undefined;
  cancelDismissal?: () => void;
  readonly folders: Set<string>;
}

const state = shared<State>('guarded folders', () => ({ folders: new Set() }));

/** Windows has no Perl. */
function startUnderNode(): Caretaker {
  const child = spawn(process.execPath, [packageFile('dist', 'windows-caretaker.js')], {
    cwd: '/',
    env: { SystemRoot: process.env.SystemRoot },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  child.on('error', () => {}).unref();
  const pipe = (child.stdin as Socket).on('error', () => {}).unref();
  return {
    watch: (_kind, folder) => void pipe.write(toLine({ folder, isGuarded: true })),
    unwatch: (_kind, folder) => void pipe.write(toLine({ folder, isGuarded: false })),
    quit: () => void pipe.end(),
    get wasKilled() {
      return pipe.destroyed;
    },
  };
}

/** Returns undefined without Perl. The spawn is then about to fail anyway. */
function startCaretaker(): Caretaker | undefined {
  if (platform().usesPortablePty) return startUnderNode();
  const perl = findPerl();
  return perl === undefined ? undefined : new Keeper(perl);
}

/** Call it before the folder is created, so that there is no moment at which a kill would leave it behind. */
export function guardFolder(folder: string): void {
  if (!state.caretaker || state.caretaker.wasKilled) {
    state.caretaker = startCaretaker();
    for (const earlier of state.folders) state.caretaker?.watch('folder', earlier);
  }
  state.cancelDismissal?.();
  state.folders.add(folder);
  state.caretaker?.watch('folder', folder);
}

export function stopGuardingFolder(folder: string): void {
  if (!state.folders.delete(folder)) return;
  state.caretaker?.unwatch('folder', folder);
  if (state.folders.size === 0) state.cancelDismissal = dismissLater(dismissCaretaker);
}

function dismissCaretaker(): void {
  state.caretaker?.quit();
  state.caretaker = undefined;
}
