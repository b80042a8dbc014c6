// React's development build records each render for a browser's profiler. That is slow, and Node keeps the records for ever.
import { Patches } from '../../support/patches.js';
import { isRecord } from '../../support/validate.js';
import { currentOwner } from './origin.js';

function isForDevtools(options: unknown): boolean {
  return isRecord(options) && isRecord(options.detail) && 'devtools' in options.detail;
}

export function dropReactMeasures(): Patches {
  const patches = new Patches(() => currentOwner() !== undefined);
  if (typeof globalThis.performance.measure !== 'function') return patches;
  patches.override(globalThis.performance, 'measure', (original, args) =>
    isForDevtools(args[1]) ? undefined : original(...args),
  );
  return patches;
}
