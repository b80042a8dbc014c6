// The results of `ttysnap diff`, and the wording that all its output formats share.
import type { Problem } from '../../../support/problem.js';
import { count } from '../../../support/text.js';

/** The location of a golden. The name is empty if the whole file is one golden. */
export interface GoldenPlace {
  readonly file: string;
  readonly name: string;
}

/** One golden that was added, changed or removed. */
export interface GoldenChange extends GoldenPlace {
  readonly status: 'added' | 'changed' | 'removed';
  /** For an added golden, a removed one that is much like it, and the other way round. */
  readonly like: GoldenPlace | undefined;
  /** How many goldens follow this one in its file. Unlike the name, this is stable when an earlier one is removed. */
  readonly indexFromEnd: number;
  /** Whether adding or removing this golden renumbered other goldens of its test, one perhaps to this one's number. */
  readonly hasShiftedOthers: boolean;
  /** The golden's old and new text, if they were kept. */
  readonly goldens: { readonly before: string | undefined; readonly after: string | undefined } | undefined;
  /** The golden's changes with their positions, if they were kept. */
  readonly changes: readonly string[] | undefined;
}

/** A golden that is unchanged, but has moved to another file or test. */
export interface GoldenMove {
  readonly from: GoldenPlace;
  readonly to: GoldenPlace;
  /** The old and new names do not show which test was which, so two tests may have swapped their screens. */
  readonly mayBeSwapped?: boolean;
}

/** Goldens that changed in the same way. The first one represents the group. */
export interface Group {
  /** Every change of every member, a line each. */
  readonly gist: readonly string[];
  /** Whether `gist` describes this group by how it differs from a larger group. */
  readonly hasBase?: boolean;
  /** If the goldens differ only in their colours: each pair of an old and a new one, such as `cyan → blue`. */
  readonly recolors?: readonly string[] | undefined;
  readonly members: readonly [GoldenChange, ...GoldenChange[]];
}

export interface GoldenDiff {
  readonly groups: readonly Group[];
  readonly moves: readonly GoldenMove[];
  /** Snapshots in the same `.snap` files that differ in something other than a golden. */
  readonly otherSnapshots: readonly GoldenPlace[];
  readonly problems: readonly Problem[];
  /** How many of the problems are unread files rather than damaged goldens. */
  readonly unreadCount: number;
  /** Damage on the old side, which the change cannot be blamed for. */
  readonly oldProblems: readonly Problem[];
}

export const describePlace = ({ file, name }: GoldenPlace): string => (name ? `${file} › ${name}` : file);

export function describeMove({ from, to, mayBeSwapped }: GoldenMove): string {
  return `${describePlace(from)} → ${describePlace(to)}${mayBeSwapped ? ' (check the name)' : ''}`;
}

export const SWAP_NOTE =
  'Where it says "check the name", the names do not rule out that tests have swapped their screens.';

/** Whether a diff holds anything that a reviewer must look at. */
export function needsReview({ groups, otherSnapshots, moves }: GoldenDiff): boolean {
  return groups.length + otherSnapshots.length > 0 || moves.some(({ mayBeSwapped }) => mayBeSwapped);
}

export function countGoldens(groups: readonly Group[]): number {
  return groups.reduce((sum, { members }) => sum + members.length, 0);
}

/** `3 goldens changed, 1 added`. */
export function summarize({ groups, moves, problems, unreadCount }: GoldenDiff): string {
  const totals = (['changed', 'added', 'removed'] as const).map((status) => ({
    status,
    total: countGoldens(groups.filter(({ members }) => members[0].status === status)),
  }));
  const summary = [...totals, { status: 'damaged', total: problems.length - unreadCount }]
    .filter(({ total }) => total > 0)
    .map(({ status, total }, index) => `${index === 0 ? count(total, 'golden') : total} ${status}`)
    .join(', ');
  const doubtfulCount = moves.filter(({ mayBeSwapped }) => mayBeSwapped).length;
  const parts = [
    summary || (unreadCount + doubtfulCount > 0 ? '' : 'No golden changed'),
    unreadCount > 0 ? `${count(unreadCount, 'file')} not read` : '',
    moves.length > 0 ? `${moves.length} moved` : '',
    doubtfulCount > 0 ? `${doubtfulCount} of them perhaps swapped` : '',
  ];
  return parts.filter(Boolean).join(', ');
}
