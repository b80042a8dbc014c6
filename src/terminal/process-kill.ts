import { constants } from 'node:os';
import { shared } from '../support/shared.js';
import { listTerminals } from './registry.js';

function signalName(signal: string | number): string | undefined {
  if (typeof signal === 'string') return signal;
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
}

/** Makes `process.kill(term.pid)` count as the test's own doing, as `term.signal()` does. */
export function watchProcessKill(): void {
  const watched = shared('watched kills', () => new WeakSet<object>());
  if (watched.has(process)) return;
  watched.add(process);
  const kill = process.kill.bind(process);
  process.kill = (pid, signal) => {
    const name = signalName(signal ?? 'SIGTERM');
    const target = name && listTerminals().find((terminal) => terminal.session.process?.pid === Math.abs(pid));
    if (target && !target.session.isClosed) target.session.noteSignal(name);
    return kill(pid, signal);
  };
}
