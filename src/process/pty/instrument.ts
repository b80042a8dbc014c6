import type { ActivityProbe } from '../activity-probe.js';

/** What an instrument may use of the terminal that it is attached to. */
export interface InstrumentedTerminal {
  readonly probe: ActivityProbe | undefined;
  flushOutput(): void;
  flushPipes(): Promise<unknown> | undefined;
}

/** Something that works inside a program on a PTY, such as the preload of `spawnNode`. */
export interface Instrument {
  /** Called once the program has been forked. Returns the function that receives output and passes it to `deliver`. */
  attach(terminal: InstrumentedTerminal, deliver: (bytes: Buffer) => void): (bytes: Buffer) => void;
  /** Called before sending anything that may wake the program. `byteCount` is 0 for a resize or a signal. */
  beforeSend(byteCount: number): void;
  beforeSignal(): Promise<void>;
  /** The program has ended, or could not be started. */
  afterExit(): void;
  /** Called while the program's folders still exist. Returns an error if the run was not what the test asked for. */
  beforeRelease(): Error | undefined;
}

export const NO_INSTRUMENT: Instrument = {
  attach: (_terminal, deliver) => deliver,
  beforeSend() {},
  async beforeSignal() {},
  afterExit() {},
  beforeRelease: () => undefined,
};
