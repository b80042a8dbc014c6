import { sizeOf } from '../../emulator/emulator.js';
import type { Pace } from '../../session/pace/pace.js';
import { Session, type SessionSetup } from '../../session/session.js';
import { PROCESSLESS_RULES, type ProcesslessOptions, withMountDefaults } from '../../session/state/options.js';
import { REAL_CLOCK } from '../../support/clock.js';
import { startTimeOf } from '../../support/dates.js';
import { atCallSite } from '../../support/errors.js';
import { assertBoolean, assertFunction, rule, type Rules } from '../../support/validate.js';
import { launch } from '../../terminal/spawn.js';
import { Terminal } from '../../terminal/terminal.js';
import { VirtualTimePace } from '../clock/virtual-time.js';
import type { ComponentScope } from './component-scope.js';
import { InProcessPace } from './in-process-pace.js';
import { StreamBackend, type TerminalIo } from './stream-backend.js';
import { whyColorless } from './terminal-environment.js';

/** The settings of a terminal that has no process. */
export interface MountOptions extends ProcesslessOptions {
  /**
   * Whether keys are echoed while the input is not in raw mode. The default is `true`, but `false` for Ink's `render`.
   */
  readonly echo?: boolean;
}

/** @internal */
export const MOUNT_RULES: Rules<MountOptions> = { ...PROCESSLESS_RULES, echo: assertBoolean };

/** Returns a promise that reports when a caller receives its rejection, which is not an unhandled one before then. */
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
  readonly #scope: ComponentScope;

  /** @internal */
  constructor(session: Session, backend: StreamBackend) {
    super(session);
    this.#scope = backend.probe;
    const result = backend.outcome.then((give) => give() as Result);
    const noteStated = (): void => session.noteEndingStated();
    this.#result = observed(result, noteStated);
  }

  /** What the mounted function returned. A rejection that the test never reads fails the test. */
  get result(): Promise<Result> {
    const noteAwaited = (): void => this.session.noteExitAwaited();
    void this.session.exited.then(noteAwaited);
    return this.#result;
  }

  /**
   * Runs a function as the component's own code, and waits until the component has handled its effects.
   * @example await ink.act(() => store.add('milk'));
   */
  act(change: () => unknown): Promise<void> {
    return atCallSite(() => {
      assertFunction(change, 'The argument of act');
      return this.runInside('act()', change);
    });
  }

  /** @internal */
  runInside(label: string, change: () => unknown): Promise<void> {
    const stroke = (): undefined => {
      this.session.noteKey();
      this.#scope.schedule(change);
    };
    return this.inputQueue.send(label, [stroke], { isLocal: true });
  }
}

/** @internal Creates a terminal with no process, and waits until its component has finished starting. */
export function mountOn<T extends Terminal>(
  setup: Omit<SessionSetup, 'args' | 'paceOf'> & { readonly options: MountOptions },
  create: (session: Session, backend: StreamBackend) => T,
  mount: (io: TerminalIo, backend: StreamBackend) => unknown,
): Promise<T> {
  const { clock, seed, echo = true } = setup.options;
  const startTime = clock === undefined ? undefined : startTimeOf(clock);
  const backend = new StreamBackend({ ...sizeOf(setup.options), echo, startTime, seed });
  function paceOf(session: Session): Pace {
    const inProcess = new InProcessPace(session, backend.probe);
    return backend.clock ? new VirtualTimePace(session, backend.clock, inProcess) : inProcess;
  }
  const session = new Session({ ...setup, args: [], paceOf, whyNotStorable: whyColorless() }, backend, REAL_CLOCK);
  return launch(create(session, backend), async () => {
    backend.start((io) => mount(io, backend));
    await backend.probe.untilDealtWith();
    session.assertNoFault();
  });
}

const assertMount = rule('a function that takes the streams', (value) => typeof value === 'function');

/**
 * Runs anything that takes streams inside the test's own process. If `mount` returns a promise, the terminal exits when
 * that promise settles.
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
    assertMount(mount, 'The first argument of mountTerminal');
    const create = (session: Session, backend: StreamBackend): MountedTerminal<Awaited<Result>> =>
      new MountedTerminal(session, backend);
    const setup = {
      command: mount.name || 'component',
      options: withMountDefaults(options, MOUNT_RULES, 'mountTerminal'),
    };
    return mountOn(setup, create, (io) => mount(io));
  });
}
