// The commands that look at goldens and at what a test run left.
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describeChange } from '../golden/changes.js';
import { printGolden } from '../golden/print.js';
import { diffToMarkdown } from '../review/diff/diff-markdown.js';
import { describeGroup, diffToText } from '../review/diff/diff-text.js';
import { changedFiles, resolveRevisions, restorableFiles } from '../review/diff/git.js';
import { diffGoldens, summarize, titleOf, type Group } from '../review/diff/golden-diff.js';
import { ensureOutputFolder, outputFolder } from '../review/runs/output.js';
import { buildPage } from '../review/build-page.js';
import type { Entry, Review } from '../review/review.js';
import { failuresOf, lastRun, noRunIn } from '../review/runs/runs.js';
import { findUnused } from '../review/runs/unused.js';
import type { Problem } from '../support/problem.js';
import { count, visible } from '../support/text.js';
import { writeOutput } from './files.js';
import { output } from './output.js';

/** Warns of each problem, and gives the same lines for a page. */
export function reportProblems(problems: readonly Problem[]): string[] {
  const lines = problems.map(({ file, line, reason }) => visible(`${file}:${line}: ${reason}.`));
  lines.forEach(output.warn);
  return lines;
}

export function writeReview(path: string, review: Review): void {
  writeOutput(path, buildPage('review', review));
}

function entryOf(group: Group): Entry {
  const [{ file, name, status }] = group.members;
  const pairs = group.members.map(({ before, after, ...member }) => ({
    title: titleOf(member),
    before: before && printGolden(before),
    after: after && printGolden(after),
  }));
  if (pairs.length === 1) return { title: name || file, file, status, message: '', pairs, timelines: [] };
  const files = new Set(group.members.map((member) => member.file));
  return {
    title: group.gist.slice(0, 3).join('; ').slice(0, 200),
    file: files.size === 1 ? file : count(files.size, 'file'),
    status,
    message: describeGroup(group).join('\n'),
    pairs,
    timelines: [],
  };
}

export interface DiffFlags {
  readonly html?: string;
  readonly markdown?: boolean;
  readonly exitCode?: boolean;
  readonly color?: boolean;
}

export function diff(base: string | undefined, head: string | undefined, flags: DiffFlags): void {
  const revisions = resolveRevisions('.', base, head);
  const found = diffGoldens(changedFiles(revisions));
  const problems = reportProblems([...found.problems, ...found.oldProblems]);
  if (flags.html)
    writeReview(flags.html, {
      title: summarize(found),
      labels: [`Before: ${revisions.labels[0]}`, `After: ${revisions.labels[1]}`],
      problems,
      entries: found.groups.map(entryOf),
    });
  const goldens = found.groups
    .flatMap((group) => group.members)
    .map(({ file, name, status, comparison }) => ({
      file,
      name,
      status,
      changes: comparison?.changes.map(describeChange) ?? [],
    }));
  const text = flags.markdown
    ? diffToMarkdown(found)
    : flags.html
      ? `${summarize(found)}. Wrote ${flags.html}.`
      : diffToText(found, output.hasColor(flags.color));
  output.result({ goldens, ...(flags.markdown && { markdown: text }) }, text);
  if (found.problems.length > 0 || (flags.exitCode && goldens.length > 0)) process.exitCode = 1;
}

export function report(folders: readonly string[], flags: { html?: string }): void {
  const found = (folders.length > 0 ? folders : [outputFolder()]).map((folder) => ({ folder, run: lastRun(folder) }));
  const runs = new Map(found.flatMap(({ run }) => (run ? [[relative('.', run.folder), run] as const] : [])));
  const missing = found.filter(({ run }) => !run).map(({ folder }) => noRunIn(folder));
  if (runs.size === 0) throw new Error(missing[0]);
  const unfinished = [...runs.values()]
    .flatMap((run) => run.records)
    .filter((record) => record.outcome === 'unfinished');
  const notes = [...missing];
  if (unfinished.length > 0)
    notes.push(
      `These test files failed to load, crashed or had no test to run: ${unfinished.map(({ file }) => visible(file)).join(', ')}`,
    );
  notes.forEach(output.warn);
  const problems = [...runs.values()].flatMap((run) => run.problems);
  const entries = [...runs.values()]
    .flatMap((run) => failuresOf(run, problems))
    .sort((a, b) => a.file.localeCompare(b.file));
  const file = flags.html ?? relative('.', join(ensureOutputFolder(), 'report.html'));
  const title = entries.length > 0 ? count(entries.length, 'failed test') : 'No failed terminal tests';
  writeReview(file, {
    title,
    labels: ['Expected', 'Received'],
    problems: [...notes, ...reportProblems(problems)],
    entries,
  });
  const failures = entries.map((entry) => ({ file: entry.file, test: entry.title }));
  output.result(
    { file, failures },
    [...failures.map((each) => visible(`${each.file} › ${each.test}`)), `${title}. Wrote ${file}.`].join('\n'),
  );
  if (problems.length + missing.length > 0) process.exitCode = 1;
}

export function unused(flags: { remove?: boolean }): void {
  const run = lastRun(outputFolder());
  if (!run) throw new Error(noRunIn(outputFolder()));
  const { files, objections } = findUnused('.', run);
  if (files.length > 0 && objections.length > 0) {
    const reasons = [
      ...objections.slice(0, 10),
      ...(objections.length > 10 ? [`and ${objections.length - 10} more`] : []),
    ].map((objection) => `\n  ${visible(objection)}`);
    throw new Error(
      `The last run does not show which goldens are unused, so none was listed or removed:${reasons.join('')}\nRun the whole suite until it passes.`,
    );
  }
  // A test may read a golden by a name that it computes, which no run records.
  const restorable = restorableFiles('.');
  const removed = files.filter((file) => flags.remove && restorable.has(file));
  for (const file of removed) rmSync(file);
  if (flags.remove && removed.length < files.length)
    output.warn(
      `Kept, since git could not restore them: ${files
        .filter((file) => !restorable.has(file))
        .map(visible)
        .join(', ')}`,
    );
  const summary = flags.remove
    ? `Removed ${count(removed.length, 'unused golden')}.`
    : `${count(files.length, 'unused golden')}.${files.length > 0 ? ' Remove with: ttysnap unused --remove' : ''}`;
  output.result({ files, removed }, [...files.map(visible), summary].join('\n'));
}
