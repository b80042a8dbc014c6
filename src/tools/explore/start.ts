// Calls the user's function that starts the program.
import { AsyncLocalStorage } from 'node:async_hooks';
import { onSpawn } from '../../session/registry.js';
import { withFreshHome } from '../../session/scope.js';
import type { Session, Size } from '../../session/session.js';
import { defaults, TERMINAL_RULES, type TimeOptions } from '../../session/state/options.js';
import { deferred } from '../../support/clock.js';
import { shared } from '../../support/shared.js';
import { checkOptions, invalid, show } from '../../support/validate.js';
import { Terminal } from '../../terminal/terminal.js';
import { type ExploreOptions, isSameSize, type Start } from './options.js';

interface CallOfStart {
  readonly time: TimeOptions;
  onSession(session: Session): void;
}

/** Identifies the call of `start` that a new terminal belongs to, even while other tests run. */
const starts = shared('explored starts', () => new AsyncLocalStorage<CallOfStart>());

onSpawn('explore', (session) => starts.getStore()?.onSession(session));
defaults.ofCaller = () => starts.getStore()?.time;

export interface Starting {
  /** What `start` returns. */
  readonly terminal: Promise<Terminal>;
  /** Resolves as soon as a session of the requested size is spawned. That session may never become ready. */
  readonly session: Promise<Session>;
}

/** If `start` does more than spawn the program, it cannot be printed as the spawn call alone. */
function forgetCallIfDriven(session: Session): () => void {
  let stepsLeft = session.options.ready === undefined ? 0 : 1;
  return session.subscribe(({ type }) => {
    if (type === 'action' || type === 'assertion') stepsLeft--;
    if (stepsLeft < 0) session.startCall = undefined;
  });
}

export function startProgram(start: Start, size: Size, options: ExploreOptions): Starting {
  const time = checkOptions({ fastForward: options.fastForward, clock: options.clock }, TERMINAL_RULES, 'explore');
  const sized = deferred<Session>();
  const spawned = new Map<Session, () => void>();
  function onSession(session: Session): void {
    spawned.set(session, forgetCallIfDriven(session));
    if (isSameSize(session.size, size)) sized.resolve(session);
  }
  async function callStart(): Promise<Terminal> {
    const terminal: unknown = await withFreshHome(() => start({ ...size }));
    for (const unsubscribe of spawned.values()) unsubscribe();
    if (!(terminal instanceof Terminal)) {
      throw invalid(`The first argument of explore must give a terminal, but gave ${show(terminal)}.`);
    }
    if (terminal.session.isClosed) throw invalid('The first argument of explore must start a new terminal each time.');
    if (spawned.size > 1) terminal.session.startCall = undefined;
    return terminal;
  }
  return { terminal: starts.run({ time, onSession }, callStart), session: sized.promise };
}
