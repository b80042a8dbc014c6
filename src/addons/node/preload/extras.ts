// The parts of the preload that only some programs need. They are built into a file of their own, which the others
// need not compile.
import { load } from '../../../support/package.js';
import { Patches } from '../../../support/patches.js';
import { installVirtualClock } from '../../clock/install-clock.js';
import { Requests } from '../../clock/requests.js';
import { generatorsFor, seedRandomness } from '../../clock/seeded-random.js';
import { VirtualTimers } from '../../clock/virtual-timers.js';
import type { PreloadSettings } from '../messages.js';
import { ScriptLog } from './script-log.js';

export interface Extras {
  readonly inspectorUrl?: string;
  readonly scripts?: ScriptLog;
  readonly timers?: VirtualTimers;
  readonly requests?: Requests;
}

function openInspector(): string | undefined {
  const inspector = load('node:inspector') as typeof import('node:inspector');
  if (inspector.url() === undefined) inspector.open(0, '127.0.0.1');
  return inspector.url();
}

export function startExtras({ startTime, seed, scriptLog, opensInspector }: PreloadSettings): Extras {
  const inspectorUrl = opensInspector ? openInspector() : undefined;
  const scripts = scriptLog && new ScriptLog(scriptLog);
  const patches = new Patches();
  const timers = startTime === undefined ? undefined : new VirtualTimers(startTime);
  const requests = timers && new Requests(patches);
  if (timers) installVirtualClock(patches, () => timers);
  const generators = seed === undefined ? undefined : generatorsFor(seed);
  if (generators) seedRandomness(patches, () => generators);
  return { inspectorUrl, scripts, timers, requests };
}
