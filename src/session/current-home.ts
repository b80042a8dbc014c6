// Which temporary home a new terminal shares.
import { AsyncLocalStorage } from 'node:async_hooks';
import { homeOfProcess, SharedHome } from '../process/surroundings/home.js';
import { shared } from '../support/shared.js';
import { currentScope } from './scope.js';

const freshHomes = shared('fresh homes', () => new AsyncLocalStorage<SharedHome>());

export function currentHome(): SharedHome {
  return freshHomes.getStore() ?? currentScope()?.home ?? homeOfProcess();
}

/** Gives the terminals that `start` spawns a home that no others have. */
export async function withFreshHome<T>(start: () => T | Promise<T>): Promise<T> {
  const home = new SharedHome();
  try {
    return await freshHomes.run(home, start);
  } finally {
    home.noteOwnerEnded();
  }
}
