import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { RUN_FOLDER } from '../../goldens/run-folder.js';
import { assertTheme } from '../../screen/render/theme.js';
import { getOrCreate } from '../../support/collections.js';
import type { Problem } from '../../support/problem.js';
import { quote } from '../../support/text.js';
import { isRecord } from '../../support/validate.js';
import { type FileRecord, RECORD_FILE } from './records.js';

/** The records that one test run left. */
export interface Run {
  readonly folder: string;
  readonly records: readonly FileRecord[];
  readonly problems: readonly Problem[];
}

const isStrings = (value: unknown): boolean => Array.isArray(value) && value.every((each) => typeof each === 'string');

function isFileRecord(value: unknown): value is FileRecord {
  if (!isRecord(value) || value.format !== 1 || typeof value.file !== 'string' || !Array.isArray(value.failures)) {
    return false;
  }
  const isFailure = (each: unknown): boolean =>
    isRecord(each) &&
    isStrings([each.test, each.message]) &&
    isStrings(each.traces) &&
    Array.isArray(each.mismatches) &&
    each.mismatches.every(isRecord);
  return isStrings(value.goldenFiles) && value.failures.every(isFailure);
}

/** `[unit] menu.test.js`. */
export const labelOf = ({ project, file }: FileRecord): string => (project ? `[${project}] ${file}` : file);

/** An unfinished record counts only until its file has ended, or has started again. */
function withoutSuperseded(records: readonly FileRecord[]): FileRecord[] {
  const byFile = new Map<string, FileRecord[]>();
  for (const record of records) getOrCreate(byFile, `${record.twin} ${labelOf(record)}`, () => []).push(record);
  return [...byFile.values()].flatMap((all) => {
    const lastStart = all.reduce((latest, { startedAt }) => Math.max(latest, startedAt), 0);
    const ended = all.filter(({ outcome }) => outcome !== 'unfinished');
    const hasEnded = ended.some(({ startedAt }) => startedAt === lastStart);
    return hasEnded ? ended : all.filter(({ startedAt }) => startedAt === lastStart);
  });
}

function readRun(folder: string): Run {
  const records: FileRecord[] = [];
  const problems: Problem[] = [];
  for (const file of readdirSync(folder)
    .filter((name) => RECORD_FILE.test(name))
    .map((name) => join(folder, name))) {
    try {
      const record: unknown = JSON.parse(readFileSync(file, 'utf8').trim());
      if (!isFileRecord(record)) throw new TypeError();
      // A page puts these colours into its markup.
      for (const { theme } of record.failures.flatMap(({ mismatches }) => mismatches)) {
        if (theme) assertTheme(theme, 'its theme');
      }
      records.push(record);
    } catch {
      problems.push({ file, line: 1, reason: 'the record is damaged or cut off' });
    }
  }
  return { folder, records: withoutSuperseded(records), problems };
}

/**
 * The runs in an output folder, latest first. The order uses the times inside the records, which survive a download.
 */
export function runsIn(output: string): Run[] {
  const folders = statSync(output, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(output, { withFileTypes: true }).filter((entry) => entry.isDirectory() && RUN_FOLDER.test(entry.name))
    : [];
  const runs =
    RUN_FOLDER.test(basename(output)) && existsSync(output)
      ? [readRun(output)]
      : folders.map(({ name }) => readRun(join(output, name)));
  const timeOf = (run: Run): number =>
    run.records.reduce((latest, record) => Math.max(latest, record.startedAt), run.problems.length > 0 ? 1 : 0);
  return runs.filter((run) => timeOf(run) > 0).sort((a, b) => timeOf(b) - timeOf(a));
}

export const noRunIn = (output: string): string =>
  `There is no test run in ${quote(output)}. Run the tests first, with ttysnap/vitest or ttysnap/jest set up.`;

/** The latest runs that share no test file. They may be the shards of one suite, or its parts for two runners. */
export function possibleShards(runs: readonly Run[]): Run[] {
  const seen = new Set<string>();
  const shards: Run[] = [];
  for (const run of runs) {
    const files = run.records.map(labelOf);
    if (files.some((file) => seen.has(file))) break;
    for (const file of files) seen.add(file);
    shards.push(run);
  }
  return shards;
}
