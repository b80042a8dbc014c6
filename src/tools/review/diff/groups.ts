// Groups goldens that changed in the same way. Each golden is in one group, whose description covers all its changes.
// Two changes of text are the same if they follow the same word, or stand in the same row. Two changes of style are the
// same if they are of the same text, the same cells, or a phrase in the same place.
import type { Words } from '../../../screen/diff/change.js';
import { getOrCreate, itemAt } from '../../../support/collections.js';
import { count } from '../../../support/text.js';
import type { GoldenChange, Group } from './golden-change.js';
import { commonEdits, describeShared, editsBeyond, kindOf, nameOf, type SharedEdit } from './shared-edits.js';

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
/** Goldens that differ from this many times as many others may be a mistake, so they keep an entry of their own. */
const EXCEPTION_RATIO = 10;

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

/** Lists each text that has changed its colour, the rarest first, so that one which should have kept it stands out. */
function joinRecolors(groups: readonly OpenGroup[]): Group {
  const countsByRestyle = new Map<string, Map<string, number>>();
  for (const { edits, members } of groups) {
    for (const edit of edits) {
      const name = nameOf(edit);
      const counts = getOrCreate(countsByRestyle, edit.what, () => new Map<string, number>());
      counts.set(name, (counts.get(name) ?? 0) + members.length);
    }
  }
  const gist = Array.from(countsByRestyle, ([what, counts]) => {
    const names = [...counts].sort((a, b) => a[1] - b[1]).map(([name, total]) => `${name} (${total}×)`);
    return `${what}: ${names.join(', ')}`;
  });
  const { edits, members } = itemAt(groups, 0);
  const [first] = members;
  const others = groups.flatMap((group) => group.members).slice(1);
  return { gist, members: [first, ...others], recolors: recolorsOf(edits) };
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
    const entries = new Map<OpenGroup | string, OpenGroup[]>();
    for (const group of groups) {
      const recolors = group.members[0].status === 'changed' ? recolorsOf(group.edits) : undefined;
      const key = recolors?.toSorted().join() ?? group;
      const largest = entries.get(key)?.[0] ?? group;
      const isException = largest.members.length >= EXCEPTION_RATIO * group.members.length;
      getOrCreate(entries, isException ? group : key, () => []).push(group);
    }
    return Array.from(entries.values(), (alike) =>
      alike.length > 1 ? joinRecolors(alike) : closeGroup(itemAt(alike, 0), bases),
    );
  }

  #candidatesFor(status: Status, edits: readonly Words[]): OpenGroup[] {
    return getOrCreate(this.#byKindsOfEdit, [status, ...edits.map(kindOf)].join('\n'), () => []);
  }
}
