import { stopIdleWatchdog } from '../program/processes/watchdog.js';
import { shared } from '../support/shared.js';
import type { Session } from '../session/session.js';
import type { Terminal } from './terminal.js';

const registry = shared('registry', () => ({
  terminals: new Map<string, Terminal>(),
  listeners: new Map<unknown, (session: Session) => void>(),
}));

/** Tells `listener` of each new terminal, before its first output. A later listener with the same key replaces it. */
export function onSpawn(key: unknown, listener: (session: Session) => void): () => void {
  registry.listeners.set(key, listener);
  return () => void registry.listeners.delete(key);
}

export function register(terminal: Terminal): void {
  const { session } = terminal;
  registry.terminals.set(session.id, terminal);
  session.subscribe(({ type }) => {
    if (type === 'close') registry.terminals.delete(session.id);
  });
  for (const listener of registry.listeners.values()) listener(session);
}

/**
 * The terminals of this process that are not closed, oldest first.
 * @example expect(listTerminals()).toHaveLength(1);
 */
export function listTerminals(): Terminal[] {
  return [...registry.terminals.values()];
}

/**
 * The terminal with this `id`, unless it is closed.
 * @example await getTerminal(term.id)?.close();
 */
export function getTerminal(id: string): Terminal | undefined {
  return registry.terminals.get(id);
}

/**
 * Closes every terminal of this process. If one of them rejects, so does this, once all are closed.
 * @example afterEach(closeAllTerminals);
 */
export async function closeAllTerminals(): Promise<void> {
  const results = await Promise.allSettled(listTerminals().map((terminal) => terminal.close()));
  stopIdleWatchdog();
  const failure = results.find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
}
