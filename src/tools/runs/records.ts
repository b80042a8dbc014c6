// What a test run leaves in its folder for later reading: one record for each test file, and the traces.
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Mismatch } from '../../goldens/call.js';
import { runFolder } from '../../goldens/run-folder.js';
import { shortHash } from '../../support/names.js';
import { type Cast, printCast } from '../trace/cast.js';

export interface Failure {
  readonly test: string;
  readonly message: string;
  readonly mismatches: readonly Mismatch[];
  /** File names, in the folder of the record. */
  readonly traces: readonly string[];
}

/** The result of one test file. Paths are relative to the folder that the tests ran in. */
export interface FileRecord {
  readonly format: 1;
  readonly file: string;
  /** The Vitest project, if it has a name. */
  readonly project?: string | undefined;
  /** Distinguishes this record from one for the same file in another Jest project. */
  readonly twin?: string | undefined;
  readonly startedAt: number;
  /**
   * `unfinished` is written when the file starts, and stays if the file fails to load, crashes or has no test to run.
   * Until the file ends, each failure also has its own unfinished record, so that a crash cannot lose it.
   */
  readonly outcome: 'passed' | 'failed' | 'partial' | 'unfinished';
  readonly failures: readonly Failure[];
  readonly goldenFiles: readonly string[];
}

/** A record is JSON, but Jest's watch mode would rerun the tests for each `.json` file that is written. */
const RECORD_EXTENSION = '.record';
/** Records from ttysnap 0.1 end in `.json`. */
export const RECORD_FILE = /\.(?:record|json)$/;
/** A file name that is safe everywhere, readable, and unique to `key`. */
function fileName(title: string, key: string): string {
  const words =
    title
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 60) ?? 'test';
  return `${words}-${shortHash(key).slice(-6)}`;
}

/** Writes a trace, and returns its path. With `earlierPath`, it replaces that file. */
export function saveCast(cast: Cast, key: string, earlierPath?: string): string {
  const path = earlierPath ?? join(runFolder(), `${fileName(cast.title, key)}.cast`);
  writeFileSync(path, printCast(cast));
  return path;
}

export const imageFileName = (hash: string): string => `image-${hash}.png`;

/** Writes the PNGs of a failure's images. A report can do without them, so errors are ignored. */
export function saveImages(readImages: () => ReadonlyMap<string, Buffer>): void {
  try {
    for (const [hash, png] of readImages()) writeFileSync(join(runFolder(), imageFileName(hash)), png);
  } catch {
    // The report then says that the pixels are missing.
  }
}

/** Writes a record, and returns its path. In watch mode, a later record with the same key replaces the earlier one. */
export function saveRecord(record: FileRecord, key: string): string {
  const path = join(runFolder(), `${fileName(record.file, key)}${RECORD_EXTENSION}`);
  writeFileSync(`${path}.part`, JSON.stringify(record));
  renameSync(`${path}.part`, path);
  return path;
}
