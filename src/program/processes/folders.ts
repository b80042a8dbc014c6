import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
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

  /** The folders that goldens show by these names. */
  get named(): Record<'cwd' | 'home', string | undefined> {
    const isHomeInTemp = this.#home !== undefined && dirname(this.#home) === this.#temp;
    return { cwd: this.#project, home: isHomeInTemp ? this.#home : undefined };
  }

  /** If this throws, `remove` takes back what it has made. */
  prepare({ isolateHome, files, copyFrom, homeFiles }: FolderOptions): void {
    if (files || copyFrom !== undefined) {
      this.#project = this.#makeInTemp('project');
      if (copyFrom !== undefined) copyFixture(copyFrom, this.#project);
      writeFiles(this.#project, files ?? {});
    }
    if (!homeFiles && !isolateHome) return;
    if (homeFiles) return writeFiles(this.makeHome(), homeFiles);
    this.#home = this.#track(createBareHome());
    createHomeFolders(this.#home);
  }

  makeHome(): string {
    this.#home = this.#makeInTemp('home');
    createHomeFolders(this.#home);
    return this.#home;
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
