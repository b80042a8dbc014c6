// Finds what happened to the goldens of the changed files. It holds one file at a time, and keeps only what is shown.
import { asOneGolden, conflictLine, findGoldens, type FoundGolden, readFound } from '../../../goldens/storage/find.js';
import { describeAllChanges } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import { required } from '../../../support/collections.js';
import type { Problem } from '../../../support/problem.js';
import type { ChangedFile, ChangedFiles } from './changed-files.js';
import type { GoldenChange, GoldenDiff, GoldenPlace } from './golden-change.js';
import { Grouping } from './groups.js';
import { otherChangedKeys } from './other-snapshots.js';
import { pairGoldens } from './pair-goldens.js';
import { doubtfulMoves, fingerprintOf, type Lone, takeMoves, takeRenames } from './renames.js';
import { findUnread } from './unread-goldens.js';

/** What the output needs besides the names of the goldens and the texts of each group's first golden. */
export interface Needs {
  readonly allGoldens?: boolean;
  readonly allChanges?: boolean;
  /** No more groups than this get a picture. */
  readonly mostPictures?: number;
}

interface PlacedGolden extends FoundGolden {
  readonly file: string;
  readonly indexFromEnd: number;
  readonly hasShiftedOthers?: boolean | undefined;
}

interface LoneGolden extends GoldenPlace {
  readonly line: number;
  readonly fingerprint: string;
  readonly hasShiftedOthers: boolean;
}

const placeOf = ({ file, name }: GoldenPlace): GoldenPlace => ({ file, name });

/** Copies a value, since a slice of a string keeps the whole string in memory. */
const detached = <Value>(value: Value): Value => structuredClone(value);

function goldensIn({ path: file, before, after }: ChangedFile): Record<'gone' | 'come', PlacedGolden[]> {
  const old = findGoldens(file, before);
  const current = findGoldens(file, after);
  // A file that was a golden and still has a frame is damaged, not removed.
  if (old[0]?.name === '' && current.length === 0 && after !== '') current.push(asOneGolden(after));
  const placed = (all: readonly FoundGolden[]): PlacedGolden[] =>
    all.map((found, index) => ({ ...found, file, indexFromEnd: all.length - 1 - index }));
  return { gone: placed(old), come: placed(current) };
}

/** The lone (unpaired) goldens that come before a paired golden of the same test. */
function beforeOthers(goldens: readonly PlacedGolden[], lone: ReadonlySet<PlacedGolden>): PlacedGolden[] {
  const lastLines = new Map(goldens.filter((golden) => !lone.has(golden)).map(({ owner, line }) => [owner, line]));
  return goldens.filter((golden) => lone.has(golden) && golden.line < (lastLines.get(golden.owner) ?? 0));
}

function statusOf(hasBefore: boolean, hasAfter: boolean): GoldenChange['status'] {
  if (!hasAfter) return 'removed';
  return hasBefore ? 'changed' : 'added';
}

/** Rereads the lone goldens that are going to be shown. */
function readGoldens(chosen: Lone<LoneGolden>, changedFiles: ChangedFiles): Lone<PlacedGolden> {
  const keyOf = (side: string, { file, line }: Pick<LoneGolden, 'file' | 'line'>): string => `${side} ${line} ${file}`;
  const sides = ['gone', 'come'] as const;
  const wanted = new Map(sides.flatMap((side) => [...chosen[side]].map((golden) => [keyOf(side, golden), golden])));
  const paths = new Set([...chosen.gone, ...chosen.come].map(({ file }) => file));
  const lone: Lone<PlacedGolden> = { gone: new Set(), come: new Set() };
  for (const file of changedFiles(paths)) {
    const goldens = goldensIn(file);
    for (const side of sides) {
      for (const golden of goldens[side]) {
        const known = wanted.get(keyOf(side, golden));
        if (known) lone[side].add(detached({ ...golden, hasShiftedOthers: known.hasShiftedOthers }));
      }
    }
  }
  return lone;
}

class Differ {
  readonly #needs: Needs;
  readonly #grouping = new Grouping();
  readonly #lone: Lone<LoneGolden> = { gone: new Set(), come: new Set() };
  readonly #problems: Problem[] = [];
  readonly #oldProblems: Problem[] = [];
  readonly #otherSnapshots: GoldenPlace[] = [];
  readonly #unread: Problem[] = [];
  readonly #conflicts: Problem[] = [];

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  diff(changedFiles: ChangedFiles): GoldenDiff {
    for (const file of changedFiles()) this.#compareFile(file);
    const allMoves = takeMoves(this.#lone);
    const doubtful = doubtfulMoves(allMoves);
    const moves = allMoves.flatMap((move) =>
      doubtful.has(move) ? [] : [{ from: placeOf(move.from), to: placeOf(move.to) }],
    );
    const lone = readGoldens(this.#lone, changedFiles);
    for (const { from, to } of takeRenames(lone)) this.#add(from, to, placeOf(from));
    const gone = new Set(Array.from(doubtful, ({ from }) => from));
    const come = new Set(Array.from(doubtful, ({ to }) => to));
    for (const unlinked of [lone, readGoldens({ gone, come }, changedFiles)]) {
      for (const to of unlinked.come) this.#add(undefined, to);
      for (const from of unlinked.gone) this.#add(from, undefined);
    }
    const damagedFiles = new Set(this.#problems.map(({ file }) => file));
    const problems = [...this.#problems, ...this.#conflicts.filter(({ file }) => !damagedFiles.has(file))];
    return {
      groups: this.#grouping.close(),
      moves,
      otherSnapshots: this.#otherSnapshots,
      problems: [...problems, ...this.#unread],
      unreadCount: this.#unread.length,
      oldProblems: this.#oldProblems,
    };
  }

  #compareFile(file: ChangedFile): void {
    const unread = findUnread(file);
    if (unread) this.#unread.push({ file: file.path, line: unread.line, reason: `not read: ${unread.reason}` });
    const { gone, come } = goldensIn(file);
    const pairs = pairGoldens(gone, come);
    const lone = new Set(pairs.flatMap(({ from, to }) => (from && to ? [] : [required(from ?? to)])));
    const newNames = new Set(come.map(({ name }) => name));
    const displaced = gone.filter(({ name }) => newNames.has(name));
    const shifting = new Set([...beforeOthers(gone, lone), ...beforeOthers(come, lone), ...displaced]);
    for (const { from, to } of pairs) {
      if (from && to) {
        this.#add(from, to);
        continue;
      }
      const golden = required(from ?? to);
      const { name, line, text } = golden;
      this.#lone[from ? 'gone' : 'come'].add(
        detached({
          file: file.path,
          name,
          line,
          fingerprint: fingerprintOf(text),
          hasShiftedOthers: shifting.has(golden),
        }),
      );
    }
    for (const name of otherChangedKeys(file)) this.#otherSnapshots.push(detached({ file: file.path, name }));
    const line = come.length > 0 ? conflictLine(file.after) : 0;
    if (line > 0) this.#conflicts.push({ file: file.path, line, reason: 'the file holds a merge conflict' });
  }

  #add(from: PlacedGolden | undefined, to: PlacedGolden | undefined, oldPlace?: GoldenPlace): void {
    const before = from && readFound(from, `${from.file} (before)`, this.#oldProblems);
    const after = to && readFound(to, to.file, this.#problems);
    const found = before && after && diff(before, after);
    const isDamaged = to ? !after : !before;
    if (isDamaged || (found?.length === 0 && !oldPlace)) return;

    const edits = found?.map((each) => each.words(Infinity)) ?? [];
    const fellows = this.#grouping.join(edits);
    const { allGoldens, allChanges, mostPictures = Infinity } = this.#needs;
    const keepsGoldens = allGoldens || (!fellows && this.#grouping.size < mostPictures);
    const changes = allChanges ? edits.map(({ line }) => line) : undefined;
    const { file, name, indexFromEnd, hasShiftedOthers = false } = required(to ?? from);
    const change: GoldenChange = detached({
      file,
      name,
      indexFromEnd,
      hasShiftedOthers,
      status: statusOf(before !== undefined, after !== undefined),
      from: oldPlace,
      goldens: keepsGoldens ? { before: before && from.text, after: to?.text } : undefined,
      changes,
    });
    if (fellows) fellows.push(change);
    else this.#grouping.open(change, detached(edits), detached(describeAllChanges(found ?? [])));
  }
}

export function diffGoldens(changedFiles: ChangedFiles, needs: Needs = {}): GoldenDiff {
  return new Differ(needs).diff(changedFiles);
}
