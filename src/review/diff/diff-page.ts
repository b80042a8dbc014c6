import { printGolden } from '../../golden/print.js';
import { describeProblem } from '../../support/problem.js';
import { count } from '../../support/text.js';
import type { Entry, Review } from '../review.js';
import { describeGroup } from './diff-text.js';
import type { Revisions } from './git.js';
import { summarize, titleOf, type GoldenDiff, type Group } from './golden-diff.js';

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

/** A diff as the data of the review page. */
export function diffToReview(diff: GoldenDiff, [base, head]: Revisions['labels']): Review {
  return {
    title: summarize(diff),
    labels: [`Before: ${base}`, `After: ${head}`],
    problems: [...diff.problems, ...diff.oldProblems].map(describeProblem),
    entries: diff.groups.map(entryOf),
  };
}
