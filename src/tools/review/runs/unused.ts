import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { outputFolder } from '../../../goldens/run-folder.js';
import { asOneGolden, holdsCode, isGoldenFile, readFound, SOURCE_FILE } from '../../../goldens/storage/find.js';
import { hashOfImageFile } from '../../../goldens/storage/image-files.js';
import { imageHashesIn } from '../../../screen/golden/parse-images.js';
import { isPicturePath } from '../../../screen/golden/picture-text.js';
import { getOrCreate } from '../../../support/collections.js';
import type { Warn } from '../../../support/problem.js';
import { visible } from '../../../support/text.js';
import { noRunIn, possibleShards, type Run, runsIn } from '../../runs/runs.js';
import { readIfGolden, readWorkingFile } from '../diff/changed-files.js';
import { filesMatching, projectFiles, restorableFiles } from '../diff/git.js';
import { PROSE_FILE } from '../diff/unread-goldens.js';

const DECLARES_TESTS = /^\s*(?:describe|test|it)(?:\.\w+)*\s*[(`]/m;
const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?(?:\/[^'"]*)?)['"]/g;
const ALIASED_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"][@~#][^'"/]*\/([^'"]+)['"]/g;

/** Matches `assertGolden` and `ttysnap check`, even in an argument list. Both use golden files but leave no record. */
const UNRECORDED_USE = 'assertGolden|ttysnap[^[:alnum:]]+(json[^[:alnum:]]+)?check';

const stemOf = (path: string): string => path.replace(SOURCE_FILE, '').replace(/\/(?:index)?$/, '');

/** The files that must have run to their end for every use of `toMatchScreenFile` to be on record. */
function filesThatMustRun(sources: ReadonlyMap<string, string>, ran: ReadonlySet<string>): Set<string> {
  const importers = new Map<string, string[]>();
  for (const [path, text] of sources) {
    const stems = [
      ...Array.from(text.matchAll(RELATIVE_IMPORT), ([, target = '']) =>
        stemOf(posix.join(posix.dirname(path), target)),
      ),
      ...Array.from(text.matchAll(ALIASED_IMPORT), ([, target = '']) => `*/${stemOf(target)}`),
    ];
    for (const stem of stems) getOrCreate(importers, stem, () => []).push(path);
  }
  const importersOf = (path: string): string[] => {
    const parts = stemOf(path).split('/');
    const stems = [parts.join('/'), ...parts.map((_, at) => `*/${parts.slice(at).join('/')}`)];
    return ran.has(path) ? [] : stems.flatMap((stem) => importers.get(stem) ?? []).filter((other) => other !== path);
  };
  const reached = new Set([...sources].filter(([, text]) => text.includes('toMatchScreenFile')).map(([path]) => path));
  for (const path of reached) for (const importer of importersOf(path)) reached.add(importer);
  const isHelper = (path: string): boolean => importersOf(path).length > 0;
  // A helper may also be imported in a way that was not recognised, so then every test file counts.
  const tests = [...reached].some(isHelper) ? [...sources].filter(([, text]) => DECLARES_TESTS.test(text)) : [];
  return new Set([...reached, ...tests.map(([path]) => path)].filter((path) => !isHelper(path)));
}

const isOneGolden = (text: string): boolean => isGoldenFile(text) && readFound(asOneGolden(text), '', []) !== undefined;

function isNamedIn(texts: readonly string[], path: string): boolean {
  const textsBeforeName = (text: string): string[] => text.split(basename(path)).slice(0, -1);
  return texts.some((text) => textsBeforeName(text).some((before) => !/[\w-]/.test(before.slice(-1))));
}

/** The stored images that no golden under `root` shows, apart from the goldens in `unusedFiles`. */
function findUnusedImages(root: string, unusedFiles: readonly string[]): string[] {
  const paths = projectFiles(root).filter((path) => existsSync(join(root, path)));
  const images = paths.filter(hashOfImageFile);
  if (images.length === 0) return [];
  const unused = new Set([...unusedFiles, ...images]);
  const holders = paths.filter((path) => !unused.has(path) && !isPicturePath(path) && !PROSE_FILE.test(path));
  const shown = new Set(holders.flatMap((path) => imageHashesIn(readIfGolden(join(root, path)))));
  return images.filter((path) => !shown.has(hashOfImageFile(path) ?? ''));
}

export interface Unused {
  readonly files: readonly string[];
  /** Why the run does not prove that the files are unused. Empty when it does. */
  readonly objections: readonly string[];
}

/** The file goldens under `root` that the run did not use and no source file names. */
export function findUnused(root: string, run: Run): Unused {
  const paths = projectFiles(root);
  const sources = new Map(
    paths.filter((path) => SOURCE_FILE.test(path)).map((path) => [path, readWorkingFile(join(root, path)).toString()]),
  );
  const used = new Set(run.records.flatMap((record) => record.goldenFiles));
  const unrecorded = filesMatching(root, UNRECORDED_USE);
  const read = (path: string): string => readWorkingFile(join(root, path)).toString();
  const texts = [...sources.values(), ...unrecorded.map(read)];
  // A README may show a picture that no test checks any more.
  const prose = paths.some(isPicturePath) ? paths.filter((path) => PROSE_FILE.test(path)).map(read) : [];
  const isNamed = (path: string): boolean => isNamedIn(texts, path) || (isPicturePath(path) && isNamedIn(prose, path));
  const files = paths.filter(
    (path) => !used.has(path) && !holdsCode(path) && isOneGolden(readIfGolden(join(root, path))) && !isNamed(path),
  );
  const users = [...sources].filter(([, text]) => text.includes('toMatchScreenFile')).map(([path]) => path);
  const ran = new Set(run.records.map(({ file }) => file));
  for (const { file, outcome } of run.records) {
    if (outcome === 'unfinished') ran.delete(file);
  }
  const needed = filesThatMustRun(sources, ran);
  const changedAt = (path: string): number => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const startedAt = run.records.reduce((first, record) => Math.min(first, record.startedAt), Infinity);
  const objections = [
    ...unrecorded.map((path) => `${path} uses assertGolden or ttysnap check, which leave no record`),
    ...run.problems.map(({ file }) => `${file} is damaged`),
    ...run.records.filter((record) => record.outcome === 'failed').map(({ file }) => `${file} failed`),
    ...run.records
      .filter(({ file, outcome, goldenFiles }) => outcome === 'partial' && (needed.has(file) || goldenFiles.length > 0))
      .map(({ file }) => `${file} skipped tests`),
    ...[...needed].filter((path) => !ran.has(path)).map((path) => `${path} did not run`),
    ...[...new Set([...needed, ...users, ...files])]
      .filter((path) => changedAt(path) > startedAt)
      .map((path) => `${path} changed after the run began`),
  ];
  return { files, objections };
}

/** Judges by the last run. If that proves nothing, adds the runs before it that ran other test files. */
function findUnusedAfter(runs: readonly Run[]): Unused {
  const [last, ...earlier] = possibleShards(runs);
  if (!last) throw new Error(noRunIn(outputFolder()));
  const afterLast = findUnused('.', last);
  let joined = last;
  let unused = afterLast;
  for (const { records, problems } of earlier) {
    if (unused.objections.length === 0) break;
    joined = { ...joined, records: [...joined.records, ...records], problems: [...joined.problems, ...problems] };
    unused = findUnused('.', joined);
  }
  return unused.objections.length === 0 ? unused : afterLast;
}

const MOST_OBJECTIONS_SHOWN = 10;

/** The unused golden files and images of the working folder. It throws unless the last run proves that they are unused. */
export function provenUnusedFiles(): readonly string[] {
  const { files, objections } = findUnusedAfter(runsIn(outputFolder()));
  if (files.length === 0 || objections.length === 0) return [...files, ...findUnusedImages('.', files)];
  const reasons = objections.slice(0, MOST_OBJECTIONS_SHOWN);
  if (objections.length > reasons.length) reasons.push(`and ${objections.length - reasons.length} more`);
  const lines = [
    'The last run does not show which goldens are unused, so none was listed or removed:',
    ...reasons.map((reason) => `  ${visible(reason)}`),
    'Run the whole suite until it passes.',
  ];
  throw new Error(lines.join('\n'));
}

/** Removes only files that git can restore, since a test may read a golden by a name that no run records. */
export function removeRestorable(files: readonly string[], warn: Warn): string[] {
  const restorable = restorableFiles('.');
  const removed = files.filter((file) => restorable.has(file));
  const kept = files.filter((file) => !restorable.has(file));
  for (const file of removed) rmSync(file);
  if (kept.length > 0) warn(`Kept, since git could not restore them: ${kept.map(visible).join(', ')}`);
  return removed;
}
