import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Problem } from '../../support/problem.js';
import { quote } from '../../support/text.js';
import { isRecord } from '../../support/validate.js';
import { parseCast } from '../../trace/cast.js';
import { replay } from '../../trace/replay.js';
import type { Timeline } from '../../trace/timeline.js';
import type { Entry } from '../review.js';
import { RECORD_FILE, RUN_FOLDER, type FileRecord } from './output.js';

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

function readRun(folder: string): Run {
  const records: FileRecord[] = [];
  const problems: Problem[] = [];
  for (const file of readdirSync(folder)
    .filter((name) => RECORD_FILE.test(name))
    .map((name) => join(folder, name))) {
    try {
      const record: unknown = JSON.parse(readFileSync(file, 'utf8').trim());
      if (!isFileRecord(record)) throw new TypeError();
      records.push(record);
    } catch {
      problems.push({ file, line: 1, reason: 'the record is damaged or cut off' });
    }
  }
  const ended = new Set(records.filter((record) => record.outcome !== 'unfinished').map((record) => record.file));
  return {
    folder,
    records: records.filter((record) => record.outcome !== 'unfinished' || !ended.has(record.file)),
    problems,
  };
}

/** The latest run in an output folder. It goes by the records' own times, which survive being downloaded. */
export function lastRun(output: string): Run | undefined {
  const folders = statSync(output, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(output, { withFileTypes: true }).filter((entry) => entry.isDirectory() && RUN_FOLDER.test(entry.name))
    : [];
  const runs =
    RUN_FOLDER.test(basename(output)) && existsSync(output)
      ? [readRun(output)]
      : folders.map(({ name }) => readRun(join(output, name)));
  const timeOf = (run: Run): number =>
    run.records.reduce((latest, record) => Math.max(latest, record.startedAt), run.problems.length > 0 ? 1 : 0);
  return runs.filter((run) => timeOf(run) > 0).sort((a, b) => timeOf(b) - timeOf(a))[0];
}

export const noRunIn = (output: string): string =>
  `There is no test run in ${quote(output)}. Run the tests first, with ttysnap/vitest or ttysnap/jest set up.`;

/** The failures of a run, for the review page. What cannot be read goes into `problems`. */
export function failuresOf({ folder, records }: Run, problems: Problem[]): Entry[] {
  const timelineOf = (name: string): Timeline[] => {
    const file = join(folder, basename(name));
    const parsed = existsSync(file)
      ? parseCast(readFileSync(file, 'utf8'), file)
      : { cast: undefined, problems: [{ file, line: 1, reason: 'the trace is missing' }] };
    problems.push(...parsed.problems);
    return parsed.cast ? [replay(parsed.cast).timeline] : [];
  };
  return records.flatMap(({ file, failures }) =>
    failures.map(({ test, message, mismatches, traces }): Entry => ({
      title: test,
      file,
      status: 'failed',
      message,
      pairs: mismatches
        .map(({ label, expected, actual }) => ({ title: label, before: expected, after: actual }))
        .reverse(),
      timelines: traces.flatMap(timelineOf),
    })),
  );
}
