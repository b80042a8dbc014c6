import { StreamBackend, type TerminalIo } from '../program/streams/stream-backend.js';
import { sizeOf } from '../emulator/emulator.js';
import { MOUNT_RULES, type MountOptions, withMountDefaults } from '../session/options.js';
import { InProcessPace } from '../session/pace/in-process.js';
import type { Pace } from '../session/pace/pace.js';
import { Session, type SessionSetup } from '../session/session.js';
import { REAL_CLOCK } from '../support/clock.js';
import { atCallSite } from '../support/errors.js';
import { rule } from '../support/validate.js';
import { launch } from './spawn.js';
import { Terminal } from './terminal.js';

/** A promise that tells when its rejection is handed to a caller, and does not count as unhandled before that. */
function observed<T>(promise: Promise<T>, onRejectionRead: () => void): Promise<T> {
  promise.catch(() => {});
  const nativeThen = promise.then.bind(promise);
  const then: typeof nativeThen = (onResolved, onRejected) => {
    void nativeThen(undefined, onRejectionRead);
    return nativeThen(onResolved, onRejected);
  };
  // `await` calls `then` only on a promise that does not name Promise as its constructor.
  // oxlint-disable-next-line unicorn/no-thenable -- It is a promise already.
  return Object.defineProperties(promise, { then: { value: then }, constructor: { value: undefined } });
}

/** A component or a prompt that runs inside the test's own process. */
export class MountedTerminal<Result = unknown> extends Terminal {
  readonly #result: Promise<Result>;

  /** @internal */
  constructor(session: Session, backend: StreamBackend) {
    super(session);
    const result = backend.outcome.then((give) => give() as Result);
    const noteStated = (): void => session.ending.note({ type: 'stated' });
    this.#result = observed(result, noteStated);
  }

  /** What the mounted function gave. A rejection that the test never reads fails the test. */
  get result(): Promise<Result> {
    return this.#result;
  }
}

/** @internal Makes a terminal with no process, and waits until its component has dealt with its start. */
export function mountOn<T extends Terminal>(
  setup: Omit<SessionSetup, 'args' | 'paceOf'>,
  create: (session: Session, backend: StreamBackend) => T,
  mount: (io: TerminalIo, backend: StreamBackend) => unknown,
): Promise<T> {
  const backend = new StreamBackend(sizeOf(setup.options));
  const paceOf = (session: Session): Pace => new InProcessPace(session, backend.probe);
  const session = new Session({ ...setup, args: [], paceOf }, backend, REAL_CLOCK);
  return launch(create(session, backend), async () => {
    backend.start((io) => mount(io, backend));
    await backend.probe.untilDealtWith();
    session.assertNoFault();
  });
}

const assertFunction = rule('a function that takes the streams', (value) => typeof value === 'function');

/**
 * Runs anything that takes streams inside the test's own process. If `mount` gives a promise, the terminal exits when
 * that settles.
 *
 * @example
 * const term = await mountTerminal((io) => select({ message: 'Pick a task', choices: ['Build', 'Test'] }, io));
 * await term.press('Down', 'Enter');
 * expect(await term.result).toBe('Test');
 */
export function mountTerminal<Result>(
  mount: (io: TerminalIo) => Result,
  options?: MountOptions,
): Promise<MountedTerminal<Awaited<Result>>> {
  return atCallSite(() => {
    assertFunction(mount, 'The first argument of mountTerminal');
    const create = (session: Session, backend: StreamBackend): MountedTerminal<Awaited<Result>> =>
      new MountedTerminal(session, backend);
    const setup = {
      command: mount.name || 'component',
      options: withMountDefaults(options, MOUNT_RULES, 'mountTerminal'),
    };
    return mountOn(setup, create, (io) => mount(io));
  });
}
