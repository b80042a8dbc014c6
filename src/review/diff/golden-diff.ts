import { describeChange, describeRestyle, styleNote } from '../../golden/changes.js';
import { asOneGolden, conflictLine, findGoldens, readFound, type FoundGolden } from '../../golden/find.js';
import { compare, type Change, type Comparison } from '../../grid/compare.js';
import type { Grid } from '../../grid/grid.js';
import type { Problem } from '../../support/problem.js';
import { count, quote } from '../../support/text.js';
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
  /** Damage on the old side, which the change cannot be blamed for. */
  readonly oldProblems: readonly Problem[];
}

function gistOf(change: Change): string {
  if (change.kind === 'style') return describeRestyle(change.from, change.to);
  if (change.kind === 'text') {
    const [from, to] = [change.from, change.to].map((text) => quote(text.trim(), Infinity));
    const shift = change.to.search(/\S/) - change.from.search(/\S/);
    return `${from} ${from === to && shift ? `moved ${shift > 0 ? 'right' : 'left'} by ${Math.abs(shift)}` : `→ ${to}`}${styleNote(change)}`;
  }
  if (change.kind === 'inserted' || change.kind === 'removed')
    return `row ${change.kind}: ${quote(change.text, Infinity)}${styleNote(change)}`;
  return change.kind === 'cursor' &&
    /\d/.test(change.from) &&
    change.from.replace(/[\d,]/g, '') === change.to.replace(/[\d,]/g, '')
    ? 'cursor moved'
    : describeChange(change);
}

type Pair = readonly [from: FoundGolden | undefined, to: FoundGolden | undefined];

/** The goldens that differ. One that others have pushed along, or whose test was renamed, is the same as before. */
function pairUp(old: readonly FoundGolden[], current: readonly FoundGolden[]): Pair[] {
  const owners = new Map<string, [FoundGolden[], FoundGolden[]]>();
  for (const side of [1, 0] as const) {
    for (const found of side ? current : old)
      (owners.get(found.owner) ?? owners.set(found.owner, [[], []]).get(found.owner)!)[side].push(found);
  }
  const pairs = [...owners.values()].flatMap(([from, to]) => {
    while (from.length > 0 && from.at(-1)!.text === to.at(-1)?.text) for (const side of [from, to]) side.pop();
    return Array.from({ length: Math.max(from.length, to.length) }, (_, at): Pair => [from[at], to[at]]);
  });
  const gone = new Map<string, Pair[]>();
  for (const pair of pairs)
    if (!pair[1]) (gone.get(pair[0]!.text) ?? gone.set(pair[0]!.text, []).get(pair[0]!.text)!).push(pair);
  const renamed = new Set(
    pairs.flatMap((pair) => {
      const twin = pair[0] ? undefined : gone.get(pair[1]!.text)?.pop();
      return twin ? [pair, twin] : [];
    }),
  );
  return pairs.filter((pair) => !renamed.has(pair) && pair[0]?.text !== pair[1]?.text);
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
  for (const [from, to] of pairUp(old, current)) {
    const before = from && readFound(from, `${file} (before)`, oldProblems);
    const after = to && readFound(to, file, problems);
    const comparison = before && after && compare(before, after);
    if (comparison?.changes.length === 0 || (to ? !after : !before)) continue;
    const status = comparison ? 'changed' : after ? 'added' : 'removed';
    yield { file, name: (to ?? from)!.name, status, before, after, comparison };
  }
  const line = current.length > 0 && problems.length === known ? conflictLine(texts.after) : 0;
  if (line > 0) problems.push({ file, line, reason: 'the file holds a merge conflict' });
}

export function diffGoldens(files: readonly ChangedFile[]): GoldenDiff {
  const [problems, oldProblems]: [Problem[], Problem[]] = [[], []];
  const groups = new Map<unknown, { gist: string[]; members: [GoldenChange, ...GoldenChange[]] }>();
  for (const file of files) {
    for (const change of changesIn(file, problems, oldProblems)) {
      const gist = [...new Set(change.comparison?.changes.map(gistOf))].sort();
      const key = change.comparison ? gist.join('\n') : change;
      if (groups.has(key)) groups.get(key)!.members.push(change);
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
