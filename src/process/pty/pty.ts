import { PIPED_STREAMS, type PipedStream } from '../../screen/cells/content.js';
import type { ExitStatus } from '../../support/exit-status.js';
import type { Processes } from '../cleanup/cleanup.js';
import type { LineSettings } from './line-settings.js';

/** Which of a program's streams are no terminal. */
export interface PipeOptions {
  readonly stdin?: string | Uint8Array | undefined;
  readonly stdout?: 'pipe' | 'tty' | undefined;
  readonly stderr?: 'pipe' | 'tty' | undefined;
}

export const pipedStreamsOf = (options: PipeOptions): PipedStream[] =>
  PIPED_STREAMS.filter((name) => options[name] === 'pipe');

export const usesPipes = (options: PipeOptions): boolean =>
  options.stdin !== undefined || pipedStreamsOf(options).length > 0;

export interface PtyOptions extends PipeOptions {
  readonly command: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  readonly cols: number;
  readonly rows: number;
  /** It is in `env`, and marks the terminal's processes. */
  readonly tag: string;
  /** To be removed, once those have ended, should this process die. */
  readonly folders: readonly string[];
  /** The bytes are valid only during the call. */
  readonly onData: (bytes: Buffer) => void;
  readonly onPipedData: (stream: PipedStream, bytes: Buffer) => void;
  /** The program can be followed no longer. `onExit` comes next. */
  readonly onError: (error: Error) => void;
  /** Asked at exit: whether anybody can still want `settingsAtExit`, which takes a few milliseconds to read. */
  readonly wantsSettings: () => boolean;
  /** Called once the program has ended, if it may have left a process. Its terminal is read until this resolves. */
  readonly untilHelpersRest: (hasHelpers: () => Promise<boolean>) => Promise<void>;
  /** Called once, after the last output. */
  readonly onExit: (status: ExitStatus) => void;
}

/** A program on a pseudo-terminal. Every method is safe to call after it has exited. */
export interface Pty {
  /** It is 0 until `started` has resolved. */
  readonly pid: number;
  readonly started: Promise<void> | undefined;
  /** The end may be known well before `onExit`. */
  readonly hasEnded: boolean;
  readonly processes: Processes;
  /** Set where it is known at once that the program has no other process. */
  readonly isProgramAlone?: boolean;
  /** How many bytes of input wait for room in the kernel. */
  readonly queuedBytes: number;
  /** The settings that the program left, if they can be read and it has changed them. */
  readonly settingsAtExit: LineSettings | undefined;
  /** The settings as they are now, where they can be read. */
  readSettings?(): LineSettings;
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Delivers the terminal's output that is ready, without waiting. */
  flushOutput(): void;
  /** Delivers all that has been written to pipes so far. Tells whether that was anything. */
  flushPipes?(): Promise<boolean>;
  /** Makes the terminal go dead, as when its window is closed. Tells whether it was open. */
  disconnect?(): boolean;
  /** Called once, after its processes have been ended. */
  release?(): void;
}
