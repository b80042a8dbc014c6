// From 19.1, React's development build takes a stack trace for each element, which only a browser's tools show. It
// stops once its counter is past a limit.
import React from 'react';
import { isFirstUse } from '../../support/shared.js';
import { isRecord } from '../../support/validate.js';
import { currentOwner } from '../mount/origin.js';

const COUNTER = 'recentlyCreatedOwnerStacks';

/** Spares mounted components those traces. */
export function skipOwnerStacks(): void {
  const internals: unknown = Reflect.get(React, '__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE');
  if (!isRecord(internals) || !(COUNTER in internals) || !isFirstUse(internals, 'owner stacks')) return;
  let count = internals[COUNTER];
  Object.defineProperty(internals, COUNTER, {
    get: () => (currentOwner() ? Infinity : count),
    set(next) {
      if (next !== Infinity) count = next;
    },
  });
}
