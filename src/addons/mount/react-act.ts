// React warns about an update outside `act` if IS_REACT_ACT_ENVIRONMENT is set, and about one inside `act` if it is
// not. An input call already waits for the updates that it triggers, so a component sees the flag only inside the
// test's own `act`.
import { load } from '../../support/package.js';
import { Patches } from '../../support/patches.js';
import { withShape } from '../../support/shape.js';
import { currentOwner } from './origin.js';

const FLAG = 'IS_REACT_ACT_ENVIRONMENT';

interface React {
  readonly version: string;
  readonly __CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE?: object;
  readonly __SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED?: { readonly ReactCurrentActQueue?: object };
}

/**
 * React has no public API for this. Only its development build reads the flag, and only that build has these queues.
 */
function isInsideAct(): boolean {
  const react = load('react') as React;
  if (react.version.startsWith('18.')) {
    const queue = react.__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED?.ReactCurrentActQueue;
    return withShape<{ current: unknown }>(queue, { current: 'object' }, 'React').current !== null;
  }
  const internals = react.__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE;
  return withShape<{ actQueue: unknown }>(internals, { actQueue: 'object' }, 'React').actQueue !== null;
}

export function patchActFlag(): Patches {
  const patches = new Patches();
  let value: unknown = Reflect.get(globalThis, FLAG);
  patches.onUndo(() => value === undefined || Reflect.set(globalThis, FLAG, value));
  patches.define(globalThis, FLAG, {
    get: () => (value && currentOwner() && !isInsideAct() ? undefined : value),
    set(next) {
      value = next;
    },
  });
  return patches;
}
