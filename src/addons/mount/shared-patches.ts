// The patches to the process that all mounted components share. Each stays installed until its last holder releases it.
import { getOrCreate, required } from '../../support/collections.js';
import { unsupported } from '../../support/errors.js';
import { Patches } from '../../support/patches.js';
import { realProcess } from '../../support/real-process.js';
import { shared } from '../../support/shared.js';
import { installVirtualClock, replaceTimerFunctions } from '../clock/install-clock.js';
import { Requests } from '../clock/requests.js';
import { seedRandomness } from '../clock/seeded-random.js';
import type { VirtualTimers } from '../clock/virtual-timers.js';
import { watchChildren } from './component-children.js';
import { currentOwner } from './origin.js';
import { redirectOutput } from './own-streams.js';
import { patchActFlag } from './react-act.js';
import { dropReactMeasures } from './react-measures.js';

const hasVirtualTimers = (): boolean => currentOwner()?.locals.timers !== undefined;
const virtualTimers = (): VirtualTimers => required(currentOwner()?.locals.timers);

/** For libraries that save `setTimeout` when they load, as Ink does for React's Suspense. */
function patchKeptTimers(): Patches {
  const patches = new Patches(hasVirtualTimers);
  replaceTimerFunctions(patches, globalThis, virtualTimers);
  return patches;
}

function patchClock(): Patches & { requests: Requests } {
  const patches = new Patches(hasVirtualTimers);
  const { env } = realProcess();
  // A spawned program runs in UTC too.
  patches.setVariable(env, 'TZ', 'UTC');
  if ([0, 6].some((month) => new Date(2020, month).getTimezoneOffset() !== 0)) {
    patches.undo();
    throw unsupported(
      'A mount with clock has its time in UTC, but a worker thread cannot change its zone. Run the tests with TZ=UTC.',
    );
  }
  installVirtualClock(patches, virtualTimers);
  return Object.assign(patches, { requests: new Requests(patches) });
}

function patchRandomness(): Patches {
  const patches = new Patches(() => currentOwner()?.locals.generators !== undefined);
  seedRandomness(patches, () => required(currentOwner()?.locals.generators));
  return patches;
}

const INSTALLERS = {
  output: redirectOutput,
  children: watchChildren,
  clock: patchClock,
  keptTimers: patchKeptTimers,
  randomness: patchRandomness,
  act: patchActFlag,
  measures: dropReactMeasures,
};
type Name = keyof typeof INSTALLERS;

const installed = shared('patches', () => new Map<Name, { patches: Patches; holders: number }>());

/** Installs the named patches if they are not installed yet. Returns them with a function that releases them. */
export function hold<Each extends Name>(name: Each): [ReturnType<(typeof INSTALLERS)[Each]>, release: () => void] {
  const entry = getOrCreate(installed, name, () => ({ patches: INSTALLERS[name](), holders: 0 }));
  entry.holders++;
  function release(): void {
    entry.holders--;
    if (entry.holders > 0) return;
    installed.delete(name);
    entry.patches.undo();
  }
  return [entry.patches as ReturnType<(typeof INSTALLERS)[Each]>, release];
}
