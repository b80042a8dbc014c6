import type { PixelsByHash } from '../../../screen/cells/stored-images.js';
import { describeProblem } from '../../../support/problem.js';
import { count } from '../../../support/text.js';
import type { Entry, Review } from '../review.js';
import { describeGroup, listAsides } from './diff-text.js';
import type { Revisions } from './git.js';
import {
  describeMove,
  describePlace,
  type GoldenDiff,
  type GoldenMove,
  type Group,
  summarize,
  SWAP_NOTE,
} from './golden-change.js';

function entryOf(group: Group): Entry {
  const [first] = group.members;
  const { file, name, status } = first;
  const pairs = group.members.map((member) => ({ title: describePlace(member), ...member.goldens }));
  if (pairs.length === 1) {
    // The page lists the changes of a pair by itself.
    const gist = group.gist.join('\n');
    const message = group.hasBase || status !== 'changed' ? gist : '';
    return { title: name || file, file, status, message, keywords: gist, pairs, timelines: [] };
  }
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

function entryOfMoves(moves: readonly GoldenMove[]): Entry {
  const title = `${count(moves.length, 'golden')} with no change`;
  const note = moves.some(({ mayBeSwapped }) => mayBeSwapped) ? [SWAP_NOTE] : [];
  const message = [...note, ...moves.map(describeMove)].join('\n');
  return { title, file: '', status: 'moved', message, pairs: [], timelines: [] };
}

/** A diff as the data of the review page. The texts of all its goldens must have been kept. */
export function diffToReview(diff: GoldenDiff, [base, head]: Revisions['labels'], pixels: PixelsByHash): Review {
  return {
    title: summarize(diff),
    labels: [`Before: ${base}`, `After: ${head}`],
    problems: [...[...diff.problems, ...diff.oldProblems].map(describeProblem), ...listAsides({ ...diff, moves: [] })],
    entries: [...diff.groups.map(entryOf), ...(diff.moves.length > 0 ? [entryOfMoves(diff.moves)] : [])],
    pixels,
  };
}
