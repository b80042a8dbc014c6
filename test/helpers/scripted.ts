// A terminal with no PTY and no real time. A test says what its program does, and when.
import type { ExitStatus, TerminalOptions } from '../../src/index.js';
import type { Activity, ActivityProbe } from '../../src/process/activity-probe.js';
import type { Backend, BackendIo, BackendListener } from '../../src/process/backend.js';
import { ProbedPace } from '../../src/session/pace/probed.js';
import { QuietWindowPace } from '../../src/session/pace/quiet-window.js';
import { Session } from '../../src/session/session.js';
import { type Clock, nextTurn } from '../../src/support/clock.js';
import { Terminal } from '../../src/terminal/terminal.js';

/** Time that jumps to the next timer whenever nothing else is left to do. */
export class VirtualClock implements Clock {
  readonly leadMs = 0;
  #time = 0;
  #timers: { due: number; action: () => void }[] = [];

  now() {
    return this.#time;
  }

  after(ms: number, action: () => void) {
    const timer = { due: this.#time + Math.max(ms, 0), action };
    this.#timers.push(timer);
    return () => void (this.#timers = this.#timers.filter((each) => each !== timer));
  }

  sleep(ms: number) {
    return new Promise<void>((resolve) => this.after(ms, resolve));
  }

  /** Lets time run until the promise has settled. */
  async run<T>(promise: PromiseLike<T>): Promise<T> {
    let isSettled = false;
    const settle = () => void (isSettled = true);
    promise.then(settle, settle);
    for (await nextTurn(); !isSettled; await nextTurn()) {
      const timer = this.#timers.sort((a, b) => a.due - b.due).shift();
      if (!timer) {
        throw new Error('The promise waits for something that no timer will bring');
      }
      this.#time = timer.due;
      timer.action();
    }
    return promise;
  }
}

export class ScriptedProbe implements ActivityProbe {
  /** What the program does at a time. It is never proven idle without a horizon. */
  stateAt: (time: number) => Activity['state'] = () => 'unknown';
  /** While it is busy, the share of the time in which it gets a CPU. */
  cpuShare = 1;
  answerDelayMs = 0;
  readsInputAt = 0;
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async hasUnreadInput() {
    return this.#clock.now() < this.readsInputAt;
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const time = this.#clock.now();
    const state = this.stateAt(time);
    if (this.answerDelayMs > 0) {
      await this.#clock.sleep(this.answerDelayMs);
    }
    return { state: state === 'idle' && horizonMs === undefined ? 'unknown' : state, cpuMs: time * this.cpuShare };
  }
}

export class ScriptedBackend implements Backend, BackendIo {
  readonly io = this;
  readonly env = {};
  settingsAtExit: undefined;
  queuedBytes = 0;
  isRunning = true;
  readonly writes: { time: number; text: string }[] = [];
  onInput = (_text: string) => {};
  onResize = (_cols: number, _rows: number) => {};
  readonly #clock: Clock;
  #listener!: BackendListener;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  print(text: string) {
    this.#listener.onOutput(Buffer.from(text));
  }

  exit(status: ExitStatus) {
    if (!this.isRunning) {
      return;
    }
    this.isRunning = false;
    this.#listener.onExit(status);
  }

  connect(listener: BackendListener) {
    this.#listener = listener;
  }

  write(bytes: Buffer) {
    this.writes.push({ time: this.#clock.now(), text: bytes.toString() });
    this.#clock.after(0, () => this.onInput(bytes.toString()));
  }

  resize(cols: number, rows: number) {
    this.onResize(cols, rows);
  }

  flushOutput() {}

  readSettings() {
    return undefined;
  }

  notes() {
    return [];
  }

  async close() {
    this.exit({ code: null, signal: 'SIGHUP' });
  }
}

export function scripted(options: TerminalOptions & { hasProbe?: boolean } = {}) {
  const clock = new VirtualClock();
  const program = new ScriptedBackend(clock);
  const probe = new ScriptedProbe(clock);
  const paceOf = (session: Session) =>
    options.hasProbe ? new ProbedPace(session, probe) : new QuietWindowPace(session);
  const setup = { command: 'scripted', args: [], paceOf, options: { cols: 20, rows: 3, ...options } };
  const term = new Terminal(new Session(setup, program, clock));
  /** Replaces the screen at a time. */
  const showAt = (time: number, text: string) =>
    clock.after(time - clock.now(), () => program.print(`\x1b[H\x1b[J${text}`));
  /** Shows the texts in turn, for the first ten seconds. */
  const cycle = (everyMs: number, ...texts: string[]) => {
    for (let step = 0; step * everyMs < 10_000; step++) {
      showAt(step * everyMs, texts[step % texts.length]);
    }
  };
  /** The time at which a call succeeds. */
  const endOf = async (call: PromiseLike<unknown>) => {
    await clock.run(call);
    return Math.round(clock.now());
  };
  return { term, program, probe, clock, showAt, cycle, endOf };
}

/** The transcript of a program that has printed this and still runs. */
export function transcriptOf(output: string, options?: TerminalOptions) {
  const { term, program } = scripted(options);
  program.print(output.replaceAll('\n', '\r\n'));
  return term.transcript;
}
