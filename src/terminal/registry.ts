import { dismissIdleKeepers } from '../process/keeper/idle-keepers.js';
import { openTerminals } from '../session/registry.js';
import type { Terminal } from './terminal.js';

/**
 * The terminals of this process that are not closed, oldest first.
 * @example expect(listTerminals()).toHaveLength(1);
 */
export function listTerminals(): Terminal[] {
  return openTerminals() as Terminal[];
}

/**
 * The terminal with this `id`, unless it is closed.
 * @example await getTerminal(term.id)?.close();
 */
export function getTerminal(id: string): Terminal | undefined {
  return listTerminals().find((terminal) => terminal.id === id);
}

/**
 * Closes every terminal of this process. If one fails to close, this rejects, once all the others are closed.
 * @example afterEach(closeAllTerminals);
 */
export async function closeAllTerminals(): Promise<void> {
  const results = await Promise.allSettled(listTerminals().map((terminal) => terminal.close()));
  dismissIdleKeepers();
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
