import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { copyFixture } from './copy-fixture.js';
import { type FileMap, writeFiles } from './fixture-files.js';
import { createHome, type SharedHome } from './home.js';
import { createTempFolder, removeTempFolder } from './temp-folder.js';

export interface FolderOptions {
  readonly cwd?: string | undefined;
  readonly isolateHome?: boolean | undefined;
  readonly files?: FileMap | undefined;
  readonly copyFrom?: string | undefined;
  readonly copyExcept?: readonly string[] | undefined;
  readonly homeFiles?: FileMap | undefined;
}

/** The folders that a program runs in, and what has to be removed after it. */
export class Folders {
  #temp: string | undefined;
  #project: string | undefined;
  #home: string | undefined;
  #sharedHome: SharedHome | undefined;

  /** The parent of the program's own temporary folders, created on first use. */
  get temp(): string {
    this.#temp ??= createTempFolder();
    return this.#temp;
  }

  /** A folder that only this user can enter. Other terminals may share it, so names in it must be unique. */
  get scratch(): string {
    return this.#temp ?? this.#sharedHome?.temp ?? this.temp;
  }

  /** The temporary folders that the program uses, whether or not it shares them. */
  get inUse(): string[] {
    return [this.#temp, this.#sharedHome?.temp].filter((folder) => folder !== undefined);
  }

  /** The folder for `files` and `copyFrom`. */
  get project(): string | undefined {
    return this.#project;
  }

  get home(): string | undefined {
    return this.#home;
  }

  get isHomeShared(): boolean {
    return this.#sharedHome !== undefined;
  }

  /** If this throws, call `remove` to delete what it has created. */
  prepare({ isolateHome, files, copyFrom, copyExcept, homeFiles }: FolderOptions): void {
    if (files || copyFrom !== undefined) {
      this.#project = join(this.temp, 'project');
      mkdirSync(this.#project);
      if (copyFrom !== undefined) copyFixture(copyFrom, this.#project, copyExcept);
      writeFiles(this.#project, files ?? {});
    }
    if (homeFiles || isolateHome) writeFiles(this.makeHome(), homeFiles ?? {});
  }

  makeHome(): string {
    this.#home = createHome(this.temp);
    return this.#home;
  }

  shareHome(home: SharedHome): string {
    this.#home = home.hold();
    this.#sharedHome = home;
    return this.#home;
  }

  remove(): void {
    const sharedHome = this.#sharedHome;
    this.#sharedHome = undefined;
    sharedHome?.release();
    if (this.#temp !== undefined) removeTempFolder(this.#temp);
  }
}
