import type { ActivityProbe } from '../activity-probe.js';

/** What an instrument may use of the terminal that it is attached to. */
export interface InstrumentedTerminal {
  readonly probe: ActivityProbe | undefined;
  flushOutput(): void;
  flushPipes(): Promise<unknown> | undefined;
}

/** Something that works inside a program on a PTY, such as the preload of `spawnNode`. */
export interface Instrument {
  /** Called once the program has been forked. It gives the way that output takes to `deliver`. */
  attach(terminal: InstrumentedTerminal, deliver: (bytes: Buffer) => void): (bytes: Buffer) => void;
  /** Something is about to be sent that may wake the program. A resize or a signal has no bytes. */
  beforeSend(byteCount: number): void;
  beforeSignal(): Promise<void>;
  /** The program has ended, or could not be started. */
  afterExit(): void;
  /** The program's folders can still be read. It gives an error if the run was not the one that the test asked for. */
  beforeRelease(): Error | undefined;
}

export const NO_INSTRUMENT: Instrument = {
  attach: (_terminal, deliver) => deliver,
  beforeSend() {},
  async beforeSignal() {},
  afterExit() {},
  beforeRelease: () => undefined,
};
