import type { ExitStatus } from '../exit-status.js';
import type { LineSettings } from './line-settings.js';

export interface PtyOptions {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly cols: number;
  readonly rows: number;
  /** The bytes are valid only during the call. */
  readonly onData: (bytes: Buffer) => void;
  /** Asked at exit: whether anybody can still want `settingsAtExit`, which takes a few milliseconds to read. */
  readonly wantsSettings: () => boolean;
  /** Called once the program has ended. Its terminal is read until this resolves. */
  readonly untilHelpersRest: () => Promise<void> | undefined;
  /** Called once, after the last output. */
  readonly onExit: (status: ExitStatus) => void;
}

/** A program on a pseudo-terminal. Every method is safe to call after it has exited. */
export interface Pty {
  readonly pid: number;
  /** The process that leads the session in the program's place, if one does. */
  readonly leaderPid?: number | undefined;
  /** Where a program does not start at once, it has no pid until this resolves. */
  readonly started?: Promise<void> | undefined;
  /** Set where the end is known well before `onExit`. */
  readonly hasEnded?: boolean;
  /** How many bytes of input wait for room in the kernel. */
  readonly queuedBytes: number;
  /** The settings that the program left, on systems where they outlast it. */
  readonly settingsAtExit: LineSettings | undefined;
  /** The settings as they are now, where they can be read. */
  readSettings?(): LineSettings;
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Delivers the output that is ready, without waiting. */
  flushOutput(): void;
}
