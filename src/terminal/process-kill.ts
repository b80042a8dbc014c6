import { openSessions } from '../session/registry.js';
import { isFirstUse } from '../support/shared.js';
import { signalName } from '../support/signals.js';

/** Makes `process.kill(term.pid)` count as the test's own doing, as `term.signal()` does. */
export function watchProcessKill(): void {
  if (!isFirstUse(process, 'kill')) return;
  const kill = process.kill.bind(process);
  process.kill = (pid, signal) => {
    const target = signal === 0 ? undefined : openSessions().find((each) => each.process?.pid === Math.abs(pid));
    if (target && !target.isClosed) target.noteSignal(signalName(signal ?? 'SIGTERM'));
    return kill(pid, signal);
  };
}
