import { relative, resolve } from 'node:path';
import { describeProblem } from '../../../support/problem.js';
import { commandLine, count, visible } from '../../../support/text.js';
import { labelOf, noRunIn, possibleShards, type Run, runsIn } from '../../runs/runs.js';
import type { Review } from '../review.js';
import { type FailureEntry, failuresOf, pixelsOf } from './failures.js';

export interface RunReport {
  readonly review: Review;
  readonly failures: readonly FailureEntry[];
  /** Whether a run or a part of one could not be read. */
  readonly hasGaps: boolean;
}

function describeUnfinished(runs: readonly Run[]): string[] {
  const unfinished = runs.flatMap((run) => run.records).filter((record) => record.outcome === 'unfinished');
  if (unfinished.length === 0) return [];
  const files = [...new Set(unfinished.map(labelOf))].map(visible).join(', ');
  return [`These test files failed to load, crashed or had no test to run: ${files}`];
}

function describePossibleShards(runs: readonly Run[]): string[] {
  const shards = possibleShards(runs);
  const earlier = shards.slice(1);
  if (earlier.length === 0) return [];
  const failed = earlier.flatMap(({ records }) => records.flatMap(({ failures }) => failures)).length;
  const command = commandLine('ttysnap', ['report', ...shards.map(({ folder }) => relative('.', folder))]);
  return [
    `This leaves out ${count(earlier.length, 'earlier run')} of other test files, with ${count(failed, 'failed test')}. ` +
      `If they are shards of one suite, report on all with: ${command}`,
  ];
}

/** The failures of the last run in each output folder. It throws if none of them holds a run. */
export function reportOn(folders: readonly string[]): RunReport {
  const runsByFolder = new Map<string, Run>();
  const missing: string[] = [];
  const shardNotes: string[] = [];
  for (const folder of folders) {
    const all = runsIn(folder);
    const [run] = all;
    shardNotes.push(...describePossibleShards(all));
    if (run) runsByFolder.set(resolve(run.folder), run);
    else missing.push(noRunIn(folder));
  }
  const runs = [...runsByFolder.values()];
  if (runs.length === 0) throw new Error(missing[0]);

  const problems = runs.flatMap((run) => run.problems);
  const entries = runs.flatMap((run) => failuresOf(run, problems)).sort((a, b) => a.file.localeCompare(b.file));
  const review: Review = {
    title: entries.length > 0 ? count(entries.length, 'failed test') : 'No failed terminal tests',
    labels: ['Expected', 'Received'],
    problems: [...missing, ...shardNotes, ...describeUnfinished(runs), ...problems.map(describeProblem)],
    entries,
    pixels: Object.fromEntries(runs.flatMap((run) => Object.entries(pixelsOf(run)))),
  };
  return { review, failures: entries, hasGaps: problems.length + missing.length > 0 };
}
