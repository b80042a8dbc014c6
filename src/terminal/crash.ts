// A program that dies of a signal fails its test, unless the test sent that signal or has looked at the exit.
import { constants } from 'node:os';
import { isNativeError } from 'node:util/types';
import type { ExitStatus } from '../backend/exit-status.js';
import type { Session } from '../session/session.js';
import { shared } from '../support/shared.js';
import { show } from '../support/validate.js';
import { errorWithScreen } from '../waiting/describe-session.js';
import { listTerminals } from './registry.js';

/** How the program has crashed, if it has. */
export function describeCrash({ exitTracker: { crashSignal, status } }: Session): string | undefined {
  if (!status || !crashSignal) return undefined;
  return status.signal
    ? `The program died of ${crashSignal}, which the test did not send.`
    : `The program exited with code ${status.code}, which is how a shell reports that its child died of ${crashSignal}.`;
}

function matcherFor({ signal, code }: ExitStatus): string {
  return `await expect(term).toHaveExited({ ${signal ? `signal: '${signal}'` : `code: ${code}`} })`;
}

/** The error for a crash that the test knows nothing of. It is given once. `check` is the code that looks at an exit. */
export function unnoticedCrash(session: Session, check?: string): Error | undefined {
  const { fault } = session.backend;
  if (fault && !fault.isKnown) {
    fault.isKnown = true;
    return isNativeError(fault.error)
      ? fault.error
      : new Error(`The component failed with ${show(fault.error)}.`, { cause: fault.error });
  }
  const { isKnown, status } = session.exitTracker;
  const crash = describeCrash(session);
  if (!status || !crash || isKnown) return undefined;
  const advice = `If that is meant to happen, check it with ${check ?? matcherFor(status)}.`;
  return errorWithScreen(session, 'PROCESS_EXITED', [crash, advice]);
}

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
    const target = name && listTerminals().find((terminal) => terminal.session.backend.pid === Math.abs(pid));
    if (target && !target.session.isClosed) target.session.exitTracker.noteSignal(name);
    return kill(pid, signal);
  };
}
