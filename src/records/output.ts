// What a test run leaves under .ttysnap/: one folder a run, with one record a test file and the traces.
import { mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { readStat } from '../program/linux/proc.js';
import { shortHash } from '../support/hash.js';
import { shared } from '../support/shared.js';
import { workingFolder } from '../support/working-folder.js';
import { type Cast, printCast } from './trace/cast.js';

/** A screen that was not as expected, as two goldens. */
export interface Mismatch {
  readonly label: string;
  readonly expected: string | undefined;
  readonly actual: string;
  /** What the failure said. Records from ttysnap 0.1 lack it. */
  readonly message?: string;
}

export interface Failure {
  readonly test: string;
  readonly message: string;
  readonly mismatches: readonly Mismatch[];
  /** File names, in the folder of the record. */
  readonly traces: readonly string[];
}

/** How one test file fared. Paths are relative to the folder that the tests ran in. */
export interface FileRecord {
  readonly format: 1;
  readonly file: string;
  /** The Vitest project, if it has a name. */
  readonly project?: string | undefined;
  /** Tells it from a record of the same file in another Jest project. */
  readonly twin?: string | undefined;
  readonly startedAt: number;
  /**
   * `unfinished` is written as the file starts, and stays if it fails to load, crashes or has no test to run. Until the
   * file ends, each failure has an unfinished record of its own too, so that a crash cannot take it along.
   */
  readonly outcome: 'passed' | 'failed' | 'partial' | 'unfinished';
  readonly failures: readonly Failure[];
  readonly goldenFiles: readonly string[];
}

export const RUN_FOLDER = /^run-[\w-]+$/;
/** A record is JSON, but Jest's watch mode would start the tests again for each file that is named so. */
const RECORD_EXTENSION = '.record';
/** Records from ttysnap 0.1 end in `.json`. */
export const RECORD_FILE = /\.(?:record|json)$/;
export const CLAIMS_EXTENSION = '.claims';
const RUNS_KEPT = 5;

/** A test may change folder later on. */
export const projectRoot: string = shared('root', () => workingFolder() ?? tmpdir());

export const fromRoot = (path: string): string => relative(projectRoot, path).replaceAll('\\', '/');

/** The line of a message that names a trace. */
export function traceLine(path: string): string {
  const relativePath = fromRoot(path);
  const isOutside = relativePath.startsWith('..') || isAbsolute(relativePath);
  return `Trace: ${isOutside ? path : relativePath}`;
}

const run = shared('run', () => ({ runner: process.pid }));

/** Names the runner's main process, which all workers of one run share. */
export function setRunner(pid: number): void {
  run.runner = pid;
}

export function outputFolder(): string {
  return resolve(projectRoot, process.env.TTYSNAP_OUTPUT_DIR || '.ttysnap');
}

/** Makes the output folder, which ignores itself in git. */
export function ensureOutputFolder(): string {
  const folder = outputFolder();
  // A folder that was there before may hold the user's own files, which must not be ignored.
  const isOurs =
    mkdirSync(folder, { recursive: true }) !== undefined || readdirSync(folder).every((name) => RUN_FOLDER.test(name));
  if (isOurs) writeFileSync(join(folder, '.gitignore'), '*\n');
  return folder;
}

/** The output folder may be one of the user's own, where `run-2024-01` is not ours to remove. */
function isOurRunFolder(path: string): boolean {
  try {
    const names = readdirSync(path);
    const isOurs = (name: string): boolean =>
      name === '.gitignore' ||
      name.endsWith(CLAIMS_EXTENSION) ||
      /-\w{1,6}\.(?:record|json|cast)(?:\.part)?$/.test(name);
    return names.includes('.gitignore') && names.every(isOurs);
  } catch {
    // Another worker has just removed it, or it is a file.
    return false;
  }
}

export function runFolderPath(): string {
  // In a container every run has the same pid, and the start time tells them apart.
  return join(outputFolder(), `run-${run.runner}-${readStat(`/proc/${run.runner}`)?.started ?? 0}`);
}

/** Makes the folder of this run, and removes those of old runs. */
export function runFolder(): string {
  const parent = ensureOutputFolder();
  const folder = runFolderPath();
  if (mkdirSync(folder, { recursive: true }) === undefined) return folder;
  writeFileSync(join(folder, '.gitignore'), '*\n');
  const age = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const runs = readdirSync(parent)
    .filter((name) => /^run-\d+-\d+$/.test(name))
    .map((name) => join(parent, name))
    .filter(isOurRunFolder);
  for (const old of runs.sort((a, b) => age(b) - age(a)).slice(RUNS_KEPT)) {
    rmSync(old, { recursive: true, force: true });
  }
  return folder;
}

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

/** Writes a trace, and gives its path. It replaces the one at `earlierPath`. */
export function saveCast(cast: Cast, key: string, earlierPath?: string): string {
  const path = earlierPath ?? join(runFolder(), `${fileName(cast.title, key)}.cast`);
  writeFileSync(path, printCast(cast));
  return path;
}

/** Writes a record, and gives its path. In watch mode, a later record with the same key replaces the earlier one. */
export function saveRecord(record: FileRecord, key: string): string {
  const path = join(runFolder(), `${fileName(record.file, key)}${RECORD_EXTENSION}`);
  writeFileSync(`${path}.part`, JSON.stringify(record));
  renameSync(`${path}.part`, path);
  return path;
}
