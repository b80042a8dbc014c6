// Finds what happened to the goldens of the changed files. It holds one file at a time, and keeps only what is shown.
import { asOneGolden, conflictLine, findGoldens, type FoundGolden, readFound } from '../../../goldens/storage/find.js';
import type { Content } from '../../../screen/cells/content.js';
import { type Change, changeOfWhole, type Words } from '../../../screen/diff/change.js';
import { describeWords, listChanges } from '../../../screen/diff/describe.js';
import { diff } from '../../../screen/diff/diff.js';
import { required } from '../../../support/collections.js';
import type { Problem } from '../../../support/problem.js';
import { visible } from '../../../support/text.js';
import type { ChangedFile, ChangedFiles } from './changed-files.js';
import { describePlace, type GoldenChange, type GoldenDiff, type GoldenPlace } from './golden-change.js';
import { Grouping } from './groups.js';
import { findLookalikes } from './likeness.js';
import { fingerprintOf, type Lone, takeMoves } from './moves.js';
import { otherChangedKeys } from './other-snapshots.js';
import { pairGoldens } from './pair-goldens.js';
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

type Fate = Pick<GoldenChange, 'status' | 'goldens'> & Partial<Pick<GoldenChange, 'like'>>;

/** The changes from the removed to the added one of two goldens that are alike. */
function changesBetween(content: Content, status: 'added' | 'removed', lookalike: PlacedGolden): Change[] {
  const other = readFound(lookalike, lookalike.file, []);
  if (!other) return [];
  return status === 'added' ? diff(other, content) : diff(content, other);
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
    const moves = takeMoves(this.#lone);
    const { gone, come } = readGoldens(this.#lone, changedFiles);
    const lookalikes = findLookalikes([...gone], [...come]);
    for (const to of come) this.#addLone(to, 'added', lookalikes.get(to));
    for (const from of gone) this.#addLone(from, 'removed', lookalikes.get(from));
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
        this.#addPair(from, to);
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

  #addPair(from: PlacedGolden, to: PlacedGolden): void {
    const before = readFound(from, `${from.file} (before)`, this.#oldProblems);
    const after = readFound(to, to.file, this.#problems);
    if (!after) return;
    if (!before) return this.#add(to, { status: 'added', goldens: { before: undefined, after: to.text } }, [], []);
    const upgrade = before.format === 1 && after.format === 2 ? [changeOfWhole('format 1 → 2')] : [];
    const edits = [...upgrade, ...diff(before, after)].map((each) => each.words(Infinity));
    if (edits.length === 0) return;
    this.#add(to, { status: 'changed', goldens: { before: from.text, after: to.text } }, edits, describeWords(edits));
  }

  #addLone(golden: PlacedGolden, status: 'added' | 'removed', lookalike: PlacedGolden | undefined): void {
    const isAdded = status === 'added';
    const content = isAdded
      ? readFound(golden, golden.file, this.#problems)
      : readFound(golden, `${golden.file} (before)`, this.#oldProblems);
    if (!content) return;
    const goldens = isAdded ? { before: undefined, after: golden.text } : { before: golden.text, after: undefined };
    if (!lookalike) return this.#add(golden, { status, goldens }, [], []);
    const changes = changesBetween(content, status, lookalike);
    const hint = `Like the ${isAdded ? 'removed' : 'added'} ${visible(describePlace(lookalike))}`;
    const gist = isAdded ? [`${hint}, but for:`, ...listChanges(changes).map((line) => `  ${line}`)] : [hint];
    const edits = changes.map((each) => each.words(Infinity));
    this.#add(golden, { status, goldens, like: placeOf(lookalike) }, edits, gist);
  }

  /** `gist` describes the golden if it stays alone in its group. */
  #add(golden: PlacedGolden, { status, goldens, like }: Fate, edits: readonly Words[], gist: readonly string[]): void {
    const fellows = this.#grouping.join(status, edits);
    const { allGoldens, allChanges, mostPictures = Infinity } = this.#needs;
    const keepsGoldens = allGoldens || (!fellows && this.#grouping.size < mostPictures);
    const lines = status === 'changed' ? edits.map(({ line }) => line) : [];
    const { file, name, indexFromEnd, hasShiftedOthers = false } = golden;
    const change: GoldenChange = detached({
      file,
      name,
      indexFromEnd,
      hasShiftedOthers,
      status,
      like,
      goldens: keepsGoldens ? goldens : undefined,
      changes: allChanges ? lines : undefined,
    });
    if (fellows) fellows.push(change);
    else this.#grouping.open(change, detached(edits), detached(gist));
  }
}

export function diffGoldens(changedFiles: ChangedFiles, needs: Needs = {}): GoldenDiff {
  return new Differ(needs).diff(changedFiles);
}
