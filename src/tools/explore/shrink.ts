import fc from 'fast-check';
import type { Action } from '../../emulator/input/action.js';
import { literal } from '../../support/literal.js';
import type { Finding } from './finding.js';

/** Plays some actions, and returns the finding, if it is of the same bug. */
type Trial = (actions: readonly Action[]) => Promise<Finding | undefined>;

/** No action, the last one, and the last two. Most bugs need no more. */
function* shortCandidates(actions: readonly Action[]): Generator<readonly Action[]> {
  for (const length of [0, 1, 2]) {
    if (length < actions.length) yield actions.slice(actions.length - length);
  }
}

function* candidatesFor(actions: readonly Action[]): Generator<readonly Action[]> {
  yield* shortCandidates(actions);
  const subsets = fc.subarray([...actions]).shrink([...actions], undefined);
  for (const { value } of subsets) yield value;
}

/** Yields shorter and shorter findings of the same bug. The last has no action that can be left out. */
export async function* shrink(first: Finding, play: Trial): AsyncGenerator<Finding> {
  const tried = new Set<string>();
  async function findShorter({ run }: Finding): Promise<Finding | undefined> {
    for (const actions of candidatesFor(run.actions)) {
      const key = literal(actions);
      if (tried.has(key)) continue;
      tried.add(key);
      const finding = await play(actions);
      if (finding) return finding;
    }
    return undefined;
  }

  let shorter = await findShorter(first);
  while (shorter) {
    yield shorter;
    shorter = await findShorter(shorter);
  }
}
