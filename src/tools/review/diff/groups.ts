// Groups goldens that changed in the same way. Each golden is in one group, whose description covers all its changes.
import type { Words } from '../../../screen/diff/change.js';
import { getOrCreate } from '../../../support/collections.js';
import { count } from '../../../support/text.js';
import type { GoldenChange, Group } from './golden-change.js';
import { commonEdits, describeShared, editsBeyond, kindOf, type SharedEdit } from './shared-edits.js';

type Status = GoldenChange['status'];

interface OpenGroup {
  /** What all members have in common. For added or removed goldens, that is how they differ from their lookalikes. */
  edits: readonly SharedEdit[];
  /** The changes of the first member, as a failed test would describe them. */
  readonly firstChanges: readonly string[];
  readonly members: [GoldenChange, ...GoldenChange[]];
}

/** Looking further back would take quadratic time. A miss costs one more entry, and hides nothing. */
const MOST_CANDIDATES = 100;
const MOST_BASES = 5;

function recolorsOf(edits: readonly Words[]): string[] | undefined {
  const recolors = edits.flatMap(({ recolor }) => recolor ?? []);
  return edits.length > 0 && recolors.length === edits.length ? [...new Set(recolors)] : undefined;
}

function closeGroup({ edits, firstChanges, members }: OpenGroup, bases: readonly OpenGroup[]): Group {
  const describe = (some: readonly SharedEdit[]): string[] =>
    members.length > 1 ? describeShared(some, true) : some.map(({ line }) => line);
  if (members[0].status !== 'changed') return { gist: members.length > 1 ? describe(edits) : firstChanges, members };
  const recolors = recolorsOf(edits);
  for (const base of bases) {
    const beyond = base.edits !== edits && editsBeyond(edits, base.edits);
    if (!beyond) continue;
    const shared = describeShared(base.edits, false).map((line) => `  ${line}`);
    const bridge = `and, as in ${count(base.members.length, 'other golden')}:`;
    return { gist: [...describe(beyond), bridge, ...shared], members, recolors, hasBase: true };
  }
  return { gist: members.length > 1 ? describe(edits) : firstChanges, members, recolors };
}

export class Grouping {
  readonly #groups: OpenGroup[] = [];
  readonly #byKindsOfEdit = new Map<string, OpenGroup[]>();

  get size(): number {
    return this.#groups.length;
  }

  /** The members of the group that these edits fit, if there is one. The caller adds the golden to them. */
  join(status: Status, edits: readonly Words[]): GoldenChange[] | undefined {
    for (const group of this.#candidatesFor(status, edits).slice(-MOST_CANDIDATES)) {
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
    if (edits.length > 0) this.#candidatesFor(first.status, edits).push(group);
  }

  /** Returns the groups: changed goldens first, then added, then removed. Within each kind, the largest come first. */
  close(): Group[] {
    const rankOf = ({ members }: OpenGroup): number => ['changed', 'added', 'removed'].indexOf(members[0].status);
    const groups = this.#groups.toSorted((a, b) => rankOf(a) - rankOf(b) || b.members.length - a.members.length);
    const bases = groups
      .filter(({ members }) => members.length > 1 && members[0].status === 'changed')
      .slice(0, MOST_BASES);
    return groups.map((group) => closeGroup(group, bases));
  }

  #candidatesFor(status: Status, edits: readonly Words[]): OpenGroup[] {
    return getOrCreate(this.#byKindsOfEdit, [status, ...edits.map(kindOf)].join('\n'), () => []);
  }
}
