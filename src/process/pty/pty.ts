import { PIPED_STREAMS, type PipedStream } from '../../screen/cells/content.js';
import type { ExitStatus } from '../../support/exit-status.js';
import type { Processes } from '../cleanup/cleanup.js';
import type { LineSettings } from './line-settings.js';
import type { Confinement, Forked } from './supervisor.js';

/** Which of a program's streams are pipes instead of the terminal. */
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
  /** A value in `env` that identifies the terminal's processes. */
  readonly tag: string;
  /** Folders to remove if this process dies, after the terminal's processes have ended. */
  readonly folders: readonly string[];
  /** If given, the program waits for this between its fork and its exec. */
  readonly onFork?: ((forked: Forked) => Promise<Confinement | undefined>) | undefined;
  /** The bytes are valid only during the call. */
  readonly onData: (bytes: Buffer) => void;
  readonly onPipedData: (stream: PipedStream, bytes: Buffer) => void;
  /** A signal such as that of Ctrl+Z has stopped the program, or it goes on. */
  readonly onStopOrContinue: (isStopped: boolean) => void;
  /** The program can no longer be monitored. `onExit` is called next. */
  readonly onError: (error: Error) => void;
  /** Called at exit. Returns whether to read `settingsAtExit`, which takes a few milliseconds. */
  readonly wantsSettings: () => boolean;
  /** Called after the program exits, if it may have left a process running. Output is read until this resolves. */
  readonly untilHelpersRest: (hasHelpers: () => Promise<boolean>) => Promise<void>;
  /** Called once, after the last output. */
  readonly onExit: (status: ExitStatus) => void;
}

/** A program on a pseudo-terminal. Every method is safe to call after it has exited. */
export interface Pty {
  /** 0 until `started` has resolved. */
  readonly pid: number;
  readonly started: Promise<void> | undefined;
  /** May become true well before `onExit` is called. */
  readonly hasEnded: boolean;
  readonly processes: Processes;
  /** True if the program is known, without listing processes, to have no other process. */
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
  /** Delivers all output written to pipes so far. Returns whether there was any. */
  flushPipes?(): Promise<boolean>;
  /** Closes the terminal, as closing its window would. Returns whether it was open. */
  disconnect?(): boolean;
  /** Called once, after its processes have been ended. */
  release?(): void;
}
