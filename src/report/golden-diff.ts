import { describeChange, describeRestyle } from '../format/changes.js';
import { compare, type Change, type Comparison } from '../grid/compare.js';
import type { Grid } from '../grid/grid.js';
import { count, quote } from '../support/text.js';
import type { Problem } from './cast.js';
import { findGoldens, readFound } from './find-goldens.js';
import type { ChangedFile } from './git.js';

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
}

function gistOf(change: Change): string {
  if (change.kind === 'style') return describeRestyle(change.from, change.to);
  if (change.kind === 'text') return `${quote(change.from.trim(), Infinity)} → ${quote(change.to.trim(), Infinity)}`;
  if (change.kind === 'inserted' || change.kind === 'removed')
    return `row ${change.kind}: ${quote(change.text, Infinity)}`;
  return change.kind === 'cursor' &&
    /\d/.test(change.from) &&
    change.from.replace(/[\d,]/g, '') === change.to.replace(/[\d,]/g, '')
    ? 'cursor moved'
    : describeChange(change);
}

function* changesIn({ path: file, ...texts }: ChangedFile, problems: Problem[]): Generator<GoldenChange> {
  const [old, current] = [texts.before, texts.after].map(
    (text) => new Map(findGoldens(file, text).map((found) => [found.name, found])),
  );
  for (const name of new Set([...current!.keys(), ...old!.keys()])) {
    const [from, to] = [old!.get(name), current!.get(name)];
    if (from?.text === to?.text) continue;
    const [before, after] = [
      from && readFound(from, `${file} (before)`, problems),
      to && readFound(to, file, problems),
    ];
    const comparison = before && after && compare(before, after);
    if (comparison?.changes.length === 0 || (to ? !after : !before)) continue;
    yield { file, name, status: comparison ? 'changed' : after ? 'added' : 'removed', before, after, comparison };
  }
}

export function diffGoldens(files: readonly ChangedFile[]): GoldenDiff {
  const problems: Problem[] = [];
  const groups = new Map<unknown, { gist: string[]; members: [GoldenChange, ...GoldenChange[]] }>();
  for (const file of files) {
    for (const change of changesIn(file, problems)) {
      const gist = [...new Set(change.comparison?.changes.map(gistOf))].sort();
      const key = change.comparison ? gist.join('\n') : change;
      if (groups.has(key)) groups.get(key)!.members.push(change);
      else groups.set(key, { gist, members: [change] });
    }
  }
  const rank = ({ members }: Group): number => ['changed', 'added', 'removed'].indexOf(members[0].status);
  return { groups: [...groups.values()].sort((a, b) => rank(a) - rank(b)), problems };
}

/** `menu.test.js.snap › menu 1`. */
export function titleOf({ file, name }: Pick<GoldenChange, 'file' | 'name'>): string {
  return name ? `${file} › ${name}` : file;
}

/** `3 goldens changed, 1 added`. */
export function summarize({ groups }: GoldenDiff): string {
  const totals = (['changed', 'added', 'removed'] as const)
    .map((status) => ({
      status,
      total: groups.reduce((sum, { members }) => sum + (members[0].status === status ? members.length : 0), 0),
    }))
    .filter(({ total }) => total > 0);
  return (
    totals.map(({ status, total }, index) => `${index === 0 ? count(total, 'golden') : total} ${status}`).join(', ') ||
    'No golden changed'
  );
}
