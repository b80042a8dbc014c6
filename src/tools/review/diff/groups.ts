// Groups goldens that changed in the same way. Each golden is in one group, whose description covers all its changes.
import type { Words } from '../../../screen/diff/change.js';
import { describeRepeated, gatherAlike } from '../../../screen/diff/describe.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import { count } from '../../../support/text.js';
import type { GoldenChange, Group } from './golden-change.js';

interface OpenGroup {
  /** What all members have in common. */
  edits: readonly Words[];
  /** The changes of the first member, as a failed test would describe them. */
  readonly firstChanges: readonly string[];
  readonly members: [GoldenChange, ...GoldenChange[]];
}

/** Looking further back would take quadratic time. A miss costs one more entry, and hides nothing. */
const MOST_CANDIDATES = 100;
const MOST_BASES = 5;

/** What two changes have in common, if that fully describes each of them. */
function commonEdit(first: Words, second: Words): Words | undefined {
  if (first.what !== second.what) return undefined;
  const subjects = first.subjects.filter((subject) => second.subjects.includes(subject));
  return subjects.length > 0 || first.subjects.length === 0 ? { ...first, subjects } : undefined;
}

function describeSharedEdit({ what, subjects: [subject] }: Words): string {
  return subject === undefined ? what : `${subject}: ${what}`;
}

function commonEdits(first: readonly Words[], second: readonly Words[]): Words[] | undefined {
  const common: Words[] = [];
  for (const [index, edit] of first.entries()) {
    const both = commonEdit(edit, itemAt(second, index));
    if (!both) return undefined;
    common.push(both);
  }
  return common;
}

/** The edits that remain after removing those of `base`, if `edits` contains them all in the same order. */
function editsBeyond(edits: readonly Words[], base: readonly Words[]): Words[] | undefined {
  const beyond: Words[] = [];
  let found = 0;
  for (const edit of edits) {
    const wanted = base[found];
    const common = wanted && commonEdit(wanted, edit);
    if (common && describeSharedEdit(common) === describeSharedEdit(wanted)) found++;
    else beyond.push(edit);
  }
  return found === base.length && beyond.length > 0 ? beyond : undefined;
}

/** The changes that many goldens share. */
function describeShared(edits: readonly Words[]): string[] {
  return gatherAlike(edits, (edit) => edit).map((alike) => {
    const first = itemAt(alike, 0);
    const names = alike.map(({ name, subjects: [subject = ''] }) => (name === 'blanks' ? name : subject));
    return alike.length === 1 ? describeSharedEdit(first) : describeRepeated(first.what, names);
  });
}

function closeGroup({ edits, firstChanges, members }: OpenGroup, bases: readonly OpenGroup[]): Group {
  const describe = (some: readonly Words[]): string[] =>
    members.length > 1 ? describeShared(some) : some.map(({ line }) => line);
  for (const base of bases) {
    const beyond = editsBeyond(edits, base.edits);
    if (!beyond) continue;
    const shared = describeShared(base.edits).map((line) => `  ${line}`);
    const bridge = `and, as in ${count(base.members.length, 'other golden')}:`;
    return { gist: [...describe(beyond), bridge, ...shared], members, hasBase: true };
  }
  return { gist: members.length > 1 ? describe(edits) : firstChanges, members };
}

export class Grouping {
  readonly #groups: OpenGroup[] = [];
  readonly #byKindsOfEdit = new Map<string, OpenGroup[]>();

  get size(): number {
    return this.#groups.length;
  }

  /** The members of the group that these edits fit, if there is one. The caller adds the golden to them. */
  join(edits: readonly Words[]): GoldenChange[] | undefined {
    for (const group of this.#candidatesFor(edits).slice(-MOST_CANDIDATES)) {
      const common = commonEdits(group.edits, edits);
      if (!common) continue;
      group.edits = common;
      return group.members;
    }
    return undefined;
  }

  open(first: GoldenChange, edits: readonly Words[], firstChanges: readonly string[]): void {
    const group: OpenGroup = { edits, firstChanges, members: [first] };
    this.#groups.push(group);
    if (edits.length > 0) this.#candidatesFor(edits).push(group);
  }

  /** Returns the groups: changed goldens first, then added, then removed. Within each kind, the largest come first. */
  close(): Group[] {
    const rankOf = ({ members }: OpenGroup): number => ['changed', 'added', 'removed'].indexOf(members[0].status);
    const groups = this.#groups.toSorted((a, b) => rankOf(a) - rankOf(b) || b.members.length - a.members.length);
    const bases = groups.filter(({ members }) => members.length > 1).slice(0, MOST_BASES);
    return groups.map((group) => closeGroup(group, bases));
  }

  #candidatesFor(edits: readonly Words[]): OpenGroup[] {
    return getOrCreate(this.#byKindsOfEdit, edits.map(({ what }) => what).join('\n'), () => []);
  }
}
