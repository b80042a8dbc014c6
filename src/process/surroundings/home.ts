// A temporary home folder, and the one that several terminals share.
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { platform } from '../../support/platform.js';
import { realProcess } from '../../support/real-process.js';
import { shared } from '../../support/shared.js';
import { createTempFolder, removeTempFolder } from './temp-folder.js';
import { realHome } from './tool-folders.js';

/** The variables that name a home and its parts, each with its folder in that home. */
export const HOME_FOLDERS: Readonly<Record<string, string>> = {
  HOME: '',
  XDG_CONFIG_HOME: '.config',
  XDG_CACHE_HOME: '.cache',
  XDG_DATA_HOME: '.local/share',
  XDG_STATE_HOME: '.local/state',
  XDG_RUNTIME_DIR: '.run',
  ...(platform().isWindows && { USERPROFILE: '', APPDATA: 'AppData/Roaming', LOCALAPPDATA: 'AppData/Local' }),
};

/** Creates a home in a temporary folder, and returns its path. */
export function createHome(temp: string): string {
  const home = join(temp, 'home');
  for (const folder of Object.values(HOME_FOLDERS)) mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
  // The shims of asdf and mise find no version without this file, and no variable can point to it.
  const versions = join(realHome(), '.tool-versions');
  if (existsSync(versions)) copyFileSync(versions, join(home, '.tool-versions'));
  return home;
}

/**
 * A home that is created for its first terminal, and removed once its owner has ended and its last terminal is closed.
 */
export class SharedHome {
  #temp: string | undefined;
  #terminalCount: number = 0;
  #hasOwner: boolean = true;

  get isMade(): boolean {
    return this.#temp !== undefined;
  }

  /** The temporary folder that holds it. */
  get temp(): string | undefined {
    return this.#temp;
  }

  /** Registers one more terminal, and returns the home's path. */
  hold(): string {
    this.#temp ??= this.#make();
    this.#terminalCount++;
    return join(this.#temp, 'home');
  }

  release(): void {
    this.#terminalCount--;
    if (!this.#hasOwner && this.#terminalCount === 0) this.remove();
  }

  noteOwnerEnded(): void {
    this.#hasOwner = false;
    if (this.#terminalCount === 0) this.remove();
  }

  remove(): void {
    const temp = this.#temp;
    this.#temp = undefined;
    if (temp !== undefined) removeTempFolder(temp);
  }

  #make(): string {
    const temp = createTempFolder();
    createHome(temp);
    return temp;
  }
}

/** The home of terminals that belong to no test. */
export function homeOfProcess(): SharedHome {
  return shared('home of the process', () => {
    const home = new SharedHome();
    realProcess().once('exit', () => home.remove());
    return home;
  });
}
