import { describeProblem } from '../../../support/problem.js';
import { count } from '../../../support/text.js';
import type { Entry, Review } from '../review.js';
import { describeGroup, listAsides } from './diff-text.js';
import type { Revisions } from './git.js';
import { describeMove, type GoldenDiff, type GoldenMove, type Group, summarize, titleOf } from './golden-change.js';

function entryOf(group: Group): Entry {
  const [first] = group.members;
  const { file, name, status } = first;
  const pairs = group.members.map((member) => ({ title: titleOf(member), ...member.goldens }));
  if (pairs.length === 1) {
    const place = first.from ? titleOf(first) : file;
    const message = group.hasBase ? group.gist.join('\n') : '';
    return { title: name || file, file: place, status, message, pairs, timelines: [] };
  }
  const files = new Set(group.members.map((member) => member.file));
  const renames = group.members.flatMap((member) => (member.from ? [`Renamed: ${titleOf(member)}`] : []));
  return {
    title: group.gist.slice(0, 3).join('; ').slice(0, 200),
    file: files.size === 1 ? file : count(files.size, 'file'),
    status,
    message: [...describeGroup(group), ...renames].join('\n'),
    pairs,
    timelines: [],
  };
}

function entryOfMoves(moves: readonly GoldenMove[]): Entry {
  const title = `${count(moves.length, 'golden')} with no change`;
  return { title, file: '', status: 'moved', message: moves.map(describeMove).join('\n'), pairs: [], timelines: [] };
}

/** A diff as the data of the review page. The texts of all its goldens must have been kept. */
export function diffToReview(diff: GoldenDiff, [base, head]: Revisions['labels']): Review {
  return {
    title: summarize(diff),
    labels: [`Before: ${base}`, `After: ${head}`],
    problems: [...[...diff.problems, ...diff.oldProblems].map(describeProblem), ...listAsides({ ...diff, moves: [] })],
    entries: [...diff.groups.map(entryOf), ...(diff.moves.length > 0 ? [entryOfMoves(diff.moves)] : [])],
  };
}
