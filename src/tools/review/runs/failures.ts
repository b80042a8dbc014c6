// The failures of a run, as entries of the review page.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type PixelsByHash, toDataUrl } from '../../../screen/cells/stored-images.js';
import { imageHashesIn } from '../../../screen/golden/parse-images.js';
import type { Problem } from '../../../support/problem.js';
import { type Failure, imageFileName } from '../../runs/records.js';
import { labelOf, type Run } from '../../runs/runs.js';
import { parseCast } from '../../trace/cast.js';
import { replay } from '../../trace/replay.js';
import type { Timeline } from '../../trace/timeline.js';
import type { Entry, Pair } from '../review.js';

/** A failed test, with the parts of its label. */
export interface FailureEntry extends Entry {
  readonly testFile: string;
  readonly project: string | undefined;
}

function readTimeline(file: string, problems: Problem[]): Timeline[] {
  const parsed = existsSync(file)
    ? parseCast(readFileSync(file, 'utf8'), file)
    : { cast: undefined, problems: [{ file, line: 1, reason: 'the trace is missing' }] };
  problems.push(...parsed.problems);
  return parsed.cast ? [replay(parsed.cast).timeline] : [];
}

/**
 * The mismatches that failed the test come first, in order, and then the last screens, which have no message. Those
 * that the test caught follow, latest first.
 */
function pairsOf(failure: Failure): Pair[] {
  const pairs = failure.mismatches.map(({ label, expected, actual, message, theme }) => {
    const position = message ? failure.message.indexOf(message) : -1;
    return { title: label, before: expected, after: actual, message, theme, position };
  });
  const causes = pairs.filter(({ position }) => position >= 0).sort((a, b) => a.position - b.position);
  const lastScreens = pairs.filter(({ message }) => message === '');
  const caught = pairs.filter(({ position, message }) => position < 0 && message !== '');
  return [...causes, ...lastScreens, ...caught.reverse()];
}

/** The pixels of the images in a run's failures, as far as the run has saved them. */
export function pixelsOf({ folder, records }: Run): PixelsByHash {
  const mismatches = records.flatMap(({ failures }) => failures).flatMap((failure) => failure.mismatches);
  const hashes = new Set(mismatches.flatMap(({ expected = '', actual }) => imageHashesIn(`${expected}\n${actual}`)));
  const pathOf = (hash: string): string => join(folder, imageFileName(hash));
  const saved = [...hashes].filter((hash) => existsSync(pathOf(hash)));
  return Object.fromEntries(saved.map((hash) => [hash, toDataUrl(readFileSync(pathOf(hash)))]));
}

/** What cannot be read goes into `problems`. */
export function failuresOf({ folder, records }: Run, problems: Problem[]): FailureEntry[] {
  return records.flatMap((record) =>
    record.failures.map((failure): FailureEntry => ({
      title: failure.test,
      file: labelOf(record),
      testFile: record.file,
      project: record.project,
      status: 'failed',
      message: failure.message,
      pairs: pairsOf(failure),
      timelines: failure.traces.flatMap((name) => readTimeline(join(folder, basename(name)), problems)),
    })),
  );
}
