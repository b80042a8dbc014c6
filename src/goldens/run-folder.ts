// Each test run has a folder under .ttysnap/, which all its workers share.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { readStat } from '../process/linux/proc.js';
import { workingFolder } from '../support/paths.js';
import { shared } from '../support/shared.js';

export const RUN_FOLDER = /^run-[\w-]+$/;
export const CLAIMS_EXTENSION = '.claims';
const RUNS_KEPT = 5;

const run = shared('run', () => ({ root: workingFolder() ?? tmpdir(), runner: process.pid }));

/** The folder that the tests were started in. A test may change to another later on. */
export const projectRoot: string = run.root;

export const fromRoot = (path: string): string => relative(projectRoot, path).replaceAll('\\', '/');

/** The line of a message that names a trace. */
export function traceLine(path: string): string {
  const relativePath = fromRoot(path);
  const isOutside = relativePath.startsWith('..') || isAbsolute(relativePath);
  return `Trace: ${isOutside ? path : relativePath}`;
}

/** Sets the pid of the runner's main process, which all workers of one run share. */
export function setRunner(pid: number): void {
  run.runner = pid;
}

export function outputFolder(): string {
  return resolve(projectRoot, process.env.TTYSNAP_OUTPUT_DIR || '.ttysnap');
}

/** Creates the output folder, with a `.gitignore` that ignores everything in it. */
export function ensureOutputFolder(): string {
  const folder = outputFolder();
  // A folder that was there before may hold the user's own files, which must not be ignored.
  const isOurs =
    mkdirSync(folder, { recursive: true }) !== undefined || readdirSync(folder).every((name) => RUN_FOLDER.test(name));
  if (isOurs) writeFileSync(join(folder, '.gitignore'), '*\n');
  return folder;
}

/** The output folder may be the user's own, and we must not delete a folder of theirs such as `run-2024-01`. */
function isOurRunFolder(path: string): boolean {
  try {
    const names = readdirSync(path);
    const isOurs = (name: string): boolean =>
      name === '.gitignore' ||
      name.endsWith(CLAIMS_EXTENSION) ||
      /^image-[\da-f]{12}\.png$/.test(name) ||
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

/** Creates this run's folder, and removes the folders of old runs. */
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
