import { resolve } from 'node:path';
import { describeProblem } from '../../support/problem.js';
import { count, visible } from '../../support/text.js';
import type { Review } from '../review.js';
import { failuresOf, lastRun, noRunIn, type Run } from './runs.js';

export interface RunReport {
  readonly review: Review;
  /** Whether a run or a part of one could not be read. */
  readonly hasGaps: boolean;
}

function describeUnfinished(runs: readonly Run[]): string[] {
  const unfinished = runs.flatMap((run) => run.records).filter((record) => record.outcome === 'unfinished');
  if (unfinished.length === 0) return [];
  const files = unfinished.map(({ file }) => visible(file)).join(', ');
  return [`These test files failed to load, crashed or had no test to run: ${files}`];
}

/** The failures of the last run in each output folder. It throws if none of them holds a run. */
export function reportOn(folders: readonly string[]): RunReport {
  const runsByFolder = new Map<string, Run>();
  const missing: string[] = [];
  for (const folder of folders) {
    const run = lastRun(folder);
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
    problems: [...missing, ...describeUnfinished(runs), ...problems.map(describeProblem)],
    entries,
  };
  return { review, hasGaps: problems.length + missing.length > 0 };
}
