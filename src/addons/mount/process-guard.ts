// Libraries act as if they own the process: they exit it, signal it, listen to it and patch it. This shields the test's
// worker from that while a component is mounted, and afterwards undoes the changes that remain.
import { nextTurn } from '../../support/clock.js';
import { describeExit, type ExitStatus, signalName } from '../../support/exit-status.js';
import { realProcess } from '../../support/real-process.js';
import { ExitCodes, statusOfCode } from './exit-codes.js';
import { currentOrigin, currentOwner, type Origin, originOf, type Owner } from './origin.js';
import { isMock } from './own-streams.js';

type Listener = (...args: any[]) => void;

interface AddedListener {
  readonly origin: Origin;
  readonly remove: () => void;
}

/** Stops the code that called `process.exit`, as the real call would. */
export class ComponentExit extends Error {}

const STOPPING_SIGNALS: readonly unknown[] = ['SIGTSTP', 'SIGSTOP', 'SIGCONT', 'SIGWINCH'];

function exitOwner(owner: Owner, status: ExitStatus): never {
  owner.exit(status);
  throw new ComponentExit(`The component ${describeExit(status)}, and so gave no result.`);
}

/** Returns a function that restores these properties, except where the old or the new value is a test's mock. */
function remember(object: object, keys: readonly string[]): () => void {
  const before = keys.map((key) => ({ key, value: Reflect.get(object, key) as unknown }));
  return () => {
    for (const { key, value } of before) {
      const current: unknown = Reflect.get(object, key);
      if (current !== value && !isMock(current) && !isMock(value)) Reflect.set(object, key, value);
    }
  };
}

/** Redirects a component's `exit` and `kill` calls. A test's mock of either is left alone, so that it sees the call. */
function guardExits(target: NodeJS.Process): void {
  const exit = target.exit.bind(target);
  const kill = target.kill.bind(target);
  if (!isMock(Reflect.get(target, 'exit'))) {
    target.exit = (code) => {
      const owner = currentOwner();
      return owner ? exitOwner(owner, statusOfCode(code)) : exit(code);
    };
  }
  if (isMock(Reflect.get(target, 'kill'))) return;
  target.kill = (pid, signal = 'SIGTERM') => {
    const owner = currentOwner();
    if (!owner || signal === 0 || (pid !== target.pid && pid !== 0)) return kill(pid, signal);
    const name = signalName(signal);
    if (!STOPPING_SIGNALS.includes(name)) owner.exit({ code: null, signal: name });
    return true;
  };
}

/** Makes a component's unhandled rejection fail that component. Other rejections are left to the runner. */
function guardRejections(target: NodeJS.Process): () => void {
  let isActive = true;
  const listen = (): void => void (isActive && target.prependListener('unhandledRejection', onRejection));
  function onRejection(reason: unknown, promise: object): void {
    const owner = originOf(promise)?.starter;
    if (owner) return owner.fail(reason);
    // Node and Vitest report a rejection only if nobody else listens.
    target.off('unhandledRejection', onRejection);
    void nextTurn().then(listen);
    if (target.listenerCount('unhandledRejection') === 0) throw reason;
  }
  listen();
  return () => {
    isActive = false;
    target.off('unhandledRejection', onRejection);
  };
}

/**
 * Makes an exception in any of a component's callbacks, such as a child's or a file's, fail that component. An
 * `uncaughtException` listener is not enough, since the runner's own listener would be called too.
 */
function guardExceptions(target: NodeJS.EventEmitter): void {
  const emit = target.emit.bind(target);
  target.emit = (event, ...args: unknown[]) => {
    const owner = event === 'uncaughtException' ? currentOwner() : undefined;
    owner?.fail(args[0]);
    return owner !== undefined || emit(event, ...args);
  };
}

export class ProcessGuard {
  #added: AddedListener[] = [];
  readonly #undoSteps: (() => void)[] = [];

  constructor() {
    this.#undoSteps.push(guardRejections(realProcess()));
    for (const target of new Set([process, realProcess()])) {
      this.#undoSteps.push(remember(target, ['exit', 'kill', 'emit', 'reallyExit']), this.#watchListeners(target));
      guardExits(target);
    }
    guardExceptions(realProcess());
    const exitCodes = new ExitCodes();
    this.#undoSteps.push(() => exitCodes.restore());
  }

  /** Removes the listeners of components that are closed. */
  removeListeners(isOrphaned: (origin: Origin) => boolean): void {
    const left = this.#added.filter(({ origin }) => isOrphaned(origin));
    this.#added = this.#added.filter(({ origin }) => !isOrphaned(origin));
    for (const { remove } of left) remove();
  }

  restore(): void {
    for (const undo of this.#undoSteps) undo();
  }

  #watchListeners(target: NodeJS.EventEmitter): () => void {
    const onNewListener = (event: string, listener: Listener): void => {
      const origin = currentOrigin();
      if (origin?.starter) this.#added.push({ origin, remove: () => target.off(event, listener) });
    };
    // Each component may add its own listener, which should not trigger Node's leak warning.
    const mostListeners = target.getMaxListeners();
    target.setMaxListeners(0).on('newListener', onNewListener);
    return () => target.setMaxListeners(mostListeners).off('newListener', onNewListener);
  }
}
