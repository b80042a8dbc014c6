import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { platform } from '../../support/platform.js';
import { copyFixture } from './copy-fixture.js';
import { createHomeFolders } from './environment.js';
import { type FileMap, writeFiles } from './fixture-files.js';
import { createTempFolder, removeTempFolder, shortTempFolder } from './temp-folder.js';

export interface FolderOptions {
  readonly cwd?: string | undefined;
  readonly isolateHome?: boolean | undefined;
  readonly files?: FileMap | undefined;
  readonly copyFrom?: string | undefined;
  readonly homeFiles?: FileMap | undefined;
}

/** Programs put sockets under their home. On macOS, `TMPDIR` alone takes half of the 104 bytes that one may have. */
function createBareHome(): string {
  const parent = platform().isLinux ? tmpdir() : shortTempFolder();
  return realpathSync(mkdtempSync(join(parent, 'ttysnap-home-')));
}

/** The folders that a program runs in, and what has to be removed after it. */
export class Folders {
  #temp: string | undefined;
  #project: string | undefined;
  #home: string | undefined;
  /** The folders that were made. */
  readonly made: string[] = [];

  /** The folder that holds the others, which is made when it is first needed. */
  get temp(): string {
    this.#temp ??= this.#track(createTempFolder());
    return this.#temp;
  }

  /** The folder for `files` and `copyFrom`. */
  get project(): string | undefined {
    return this.#project;
  }

  get home(): string | undefined {
    return this.#home;
  }

  /** If this throws, `remove` takes back what it has made. */
  prepare({ isolateHome, files, copyFrom, homeFiles }: FolderOptions): void {
    if (files || copyFrom !== undefined) {
      this.#project = this.#makeInTemp('project');
      if (copyFrom !== undefined) copyFixture(copyFrom, this.#project);
      writeFiles(this.#project, files ?? {});
    }
    if (!homeFiles && !isolateHome) return;
    this.#home = homeFiles ? this.#makeInTemp('home') : this.#track(createBareHome());
    createHomeFolders(this.#home);
    writeFiles(this.#home, homeFiles ?? {});
  }

  remove(): void {
    for (const folder of this.made) removeTempFolder(folder);
  }

  #makeInTemp(name: string): string {
    const folder = join(this.temp, name);
    mkdirSync(folder);
    return folder;
  }

  #track(folder: string): string {
    this.made.push(folder);
    return folder;
  }
}
