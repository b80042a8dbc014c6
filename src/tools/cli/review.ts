// The commands that look at goldens and at what a test run left.
import { join, relative } from 'node:path';
import { ensureOutputFolder, outputFolder } from '../../goldens/run-folder.js';
import { hashOfImageFile } from '../../goldens/storage/image-files.js';
import { describeProblem } from '../../support/problem.js';
import { count, visible } from '../../support/text.js';
import { writeOutput } from '../output/output-file.js';
import { changedFiles } from '../review/diff/changed-files.js';
import { diffToMarkdown, MOST_MARKDOWN_PICTURES } from '../review/diff/diff-markdown.js';
import { diffToReview } from '../review/diff/diff-page.js';
import { diffToText } from '../review/diff/diff-text.js';
import { resolveRevisions } from '../review/diff/git.js';
import { type GoldenDiff, needsReview, summarize } from '../review/diff/golden-change.js';
import { diffGoldens } from '../review/diff/golden-diff.js';
import { pixelsOfChanges } from '../review/diff/image-pixels.js';
import type { Review } from '../review/review.js';
import { reportOn } from '../review/runs/report.js';
import { provenUnusedFiles, removeRestorable } from '../review/runs/unused.js';
import { buildPage } from '../web/build-page.js';
import { output } from './output.js';

export function writeReview(path: string, review: Review): void {
  writeOutput('html', path, buildPage('review', review));
}

export interface DiffFlags {
  readonly html?: string;
  readonly markdown?: boolean;
  readonly exitCode?: boolean;
  readonly color?: boolean;
}

function printDiff(found: GoldenDiff, flags: DiffFlags): string {
  if (flags.markdown) return diffToMarkdown(found);
  if (flags.html) return `${summarize(found)}. Wrote ${flags.html}.`;
  return diffToText(found, { color: output.hasColor(flags.color), mostCols: process.stdout.columns || undefined });
}

export function diff(base: string | undefined, head: string | undefined, flags: DiffFlags): void {
  const revisions = resolveRevisions('.', base, head);
  const readFiles = changedFiles(revisions);
  const found = diffGoldens(readFiles, {
    allGoldens: flags.html !== undefined,
    allChanges: output.isJson,
    mostPictures: flags.markdown ? MOST_MARKDOWN_PICTURES : Infinity,
  });
  [...found.problems, ...found.oldProblems].map(describeProblem).forEach(output.warn);
  const members = found.groups.flatMap((group) => group.members);
  if (flags.html) {
    writeReview(flags.html, diffToReview(found, revisions.labels, pixelsOfChanges(members, revisions, readFiles)));
  }
  const goldens = members.map(({ file, name, status, changes, like }) => ({ file, name, status, changes, like }));
  const text = printDiff(found, flags);
  const { moves, otherSnapshots } = found;
  const result = {
    goldens,
    ...(moves.length > 0 && { moved: moves }),
    ...(otherSnapshots.length > 0 && { otherSnapshots }),
  };
  output.result(flags.markdown ? { ...result, markdown: text } : result, text);
  if (found.problems.length > 0 || (flags.exitCode && needsReview(found))) process.exitCode = 1;
}

export function report(folders: readonly string[], flags: { html?: string }): void {
  const { review, failures: entries, hasGaps } = reportOn(folders.length > 0 ? folders : [outputFolder()]);
  review.problems.forEach(output.warn);
  const file = flags.html ?? relative('.', join(ensureOutputFolder(), 'report.html'));
  writeReview(file, review);
  const failures = entries.map(({ testFile, project, title }) => ({ file: testFile, project, test: title }));
  const lines = entries.map((entry) => visible(`${entry.file} › ${entry.title}`));
  output.result({ file, failures }, [...lines, `${review.title}. Wrote ${file}.`].join('\n'));
  if (hasGaps) process.exitCode = 1;
}

function countUnused(files: readonly string[]): string {
  const imageCount = files.filter(hashOfImageFile).length;
  const goldens = count(files.length - imageCount, 'unused golden');
  return imageCount > 0 ? `${goldens} and ${count(imageCount, 'unused image')}` : goldens;
}

export function unused(flags: { remove?: boolean }): void {
  const files = provenUnusedFiles();
  const removed = flags.remove ? removeRestorable(files, output.warn) : [];
  const advice = files.length > 0 ? ' Remove with: ttysnap unused --remove' : '';
  const summary = flags.remove ? `Removed ${countUnused(removed)}.` : `${countUnused(files)}.${advice}`;
  output.result({ files, removed }, [...files.map(visible), summary].join('\n'));
}
