import { describeChange, describeRestyle, styleNote } from '../../golden/changes.js';
import { asOneGolden, conflictLine, findGoldens, readFound } from '../../golden/find.js';
import { compare, type Change, type Comparison } from '../../grid/compare.js';
import type { Grid } from '../../grid/grid.js';
import type { Problem } from '../../support/problem.js';
import { required } from '../../support/required.js';
import { count, quote } from '../../support/text.js';
import type { ChangedFile } from './git.js';
import { pairGoldens } from './pair-goldens.js';

/** One golden that was added, changed or removed. */
export interface GoldenChange {
  readonly file: string;
  readonly name: string;
  readonly status: 'added' | 'changed' | 'removed';
  readonly before: Grid | undefined;
  readonly after: Grid | undefined;
  readonly comparison: Comparison | undefined;
}

/** Goldens that changed in the same way. The first stands for them all. */
export interface Group {
  /** The change, without the places where it happens. */
  readonly gist: readonly string[];
  readonly members: readonly [GoldenChange, ...GoldenChange[]];
}

export interface GoldenDiff {
  readonly groups: readonly Group[];
  readonly problems: readonly Problem[];
  /** Damage on the old side, which the change cannot be blamed for. */
  readonly oldProblems: readonly Problem[];
}

function gistOfText(change: Extract<Change, { kind: 'text' }>): string {
  const from = quote(change.from.trim(), Infinity);
  const to = quote(change.to.trim(), Infinity);
  const shift = change.to.search(/\S/) - change.from.search(/\S/);
  if (from !== to || shift === 0) return `${from} → ${to}${styleNote(change)}`;
  return `${from} moved ${shift > 0 ? 'right' : 'left'} by ${Math.abs(shift)}${styleNote(change)}`;
}

function isCursorMove(from: string, to: string): boolean {
  const shapeOf = (cursor: string): string => cursor.replace(/[\d,]/g, '');
  return /\d/.test(from) && shapeOf(from) === shapeOf(to);
}

function gistOf(change: Change): string {
  switch (change.kind) {
    case 'style':
      return describeRestyle(change.from, change.to);
    case 'text':
      return gistOfText(change);
    case 'inserted':
    case 'removed':
      return `row ${change.kind}: ${quote(change.text, Infinity)}${styleNote(change)}`;
    default:
      return change.kind === 'cursor' && isCursorMove(change.from, change.to) ? 'cursor moved' : describeChange(change);
  }
}

function statusOf(before: Grid | undefined, after: Grid | undefined): GoldenChange['status'] {
  if (!after) return 'removed';
  return before ? 'changed' : 'added';
}

function* changesIn(
  { path: file, ...texts }: ChangedFile,
  problems: Problem[],
  oldProblems: Problem[],
): Generator<GoldenChange> {
  const old = findGoldens(file, texts.before);
  const current = findGoldens(file, texts.after);
  // What was a golden and still has a frame is damaged, not removed.
  if (old[0]?.name === '' && current.length === 0 && texts.after !== '') current.push(asOneGolden(texts.after));
  const known = problems.length;
  for (const { from, to } of pairGoldens(old, current)) {
    const before = from && readFound(from, `${file} (before)`, oldProblems);
    const after = to && readFound(to, file, problems);
    const comparison = before && after && compare(before, after);
    if (comparison?.changes.length === 0 || (to ? !after : !before)) continue;
    yield { file, name: required(to ?? from).name, status: statusOf(before, after), before, after, comparison };
  }
  const line = current.length > 0 && problems.length === known ? conflictLine(texts.after) : 0;
  if (line > 0) problems.push({ file, line, reason: 'the file holds a merge conflict' });
}

export function diffGoldens(files: readonly ChangedFile[]): GoldenDiff {
  const problems: Problem[] = [];
  const oldProblems: Problem[] = [];
  const groups = new Map<unknown, { gist: string[]; members: [GoldenChange, ...GoldenChange[]] }>();
  for (const file of files) {
    for (const change of changesIn(file, problems, oldProblems)) {
      const gist = [...new Set(change.comparison?.changes.map(gistOf))].sort();
      const key = change.comparison ? gist.join('\n') : change;
      const group = groups.get(key);
      if (group) group.members.push(change);
      else groups.set(key, { gist, members: [change] });
    }
  }
  const rank = ({ members }: Group): number => ['changed', 'added', 'removed'].indexOf(members[0].status);
  return { groups: [...groups.values()].sort((a, b) => rank(a) - rank(b)), problems, oldProblems };
}

/** `menu.test.js.snap › menu 1`. */
export function titleOf({ file, name }: Pick<GoldenChange, 'file' | 'name'>): string {
  return name ? `${file} › ${name}` : file;
}

/** `3 goldens changed, 1 added`. */
export function summarize({ groups, problems }: GoldenDiff): string {
  const totals = (['changed', 'added', 'removed'] as const).map((status) => ({
    status,
    total: groups.reduce((sum, { members }) => sum + (members[0].status === status ? members.length : 0), 0),
  }));
  return (
    [...totals, { status: 'damaged', total: problems.length }]
      .filter(({ total }) => total > 0)
      .map(({ status, total }, index) => `${index === 0 ? count(total, 'golden') : total} ${status}`)
      .join(', ') || 'No golden changed'
  );
}
