/** A program between its fork and its exec. */
export interface Forked {
  readonly pid: number;
  /** The path of its side of the terminal. */
  readonly device: string;
  /** The process that copies its piped input, if it has any. */
  readonly feederPid: number | undefined;
}

/** What a program is put under just before its exec. Its children inherit that. */
export interface Confinement {
  /** A seccomp filter. */
  readonly filter: Uint8Array;
  /** Whether its memory is laid out the same way in each run. */
  readonly hasFixedAddresses: boolean;
}

/** Something that controls a program from outside, from its first instruction on, such as the tracer of its time. */
export interface Supervisor {
  /** The program waits for this. A rejection refuses the spawn, and `onFault` fails the test and ends the program. */
  attach(forked: Forked, onFault: (error: Error) => void): Promise<Confinement | undefined>;
  /** Whether it may wake the program within that time, which the kernel would not show. */
  mayWakeWithin(ms: number): Promise<boolean>;
  /** The program has ended, or is about to be ended. From here on, time passes by itself for its processes. */
  letGo(): void;
  /** All processes have ended, or none was started. */
  release(): void;
}
