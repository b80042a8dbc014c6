import type { PipedStream } from '../screen/cells/content.js';
import type { ExitStatus } from '../support/exit-status.js';
import type { StubActivity } from './commands.js';
import type { LineSettings } from './pty/line-settings.js';
import type { Folders } from './surroundings/folders.js';

/** The callbacks through which a backend reports to its session. */
export interface BackendListener {
  /** The bytes are valid only during the call. */
  onOutput(bytes: Buffer): void;
  onPipedOutput(stream: PipedStream, bytes: Buffer): void;
  /** An error in the test's own code, such as in a command handler. */
  onTestError(error: unknown): void;
  /** The terminal was closed while the program was still running, because SIGHUP did not end it. */
  onDisconnect(): void;
  /** `BackendProcess.isStopped` has changed. */
  onStopOrContinue(): void;
  /** Called once, after the last output. */
  onExit(status: ExitStatus): void;
}

/** An error of a component in the test's own process. */
export interface Fault {
  /** A thrown error makes the terminal unusable. A rejection is a result, which the test may expect. */
  readonly kind: 'thrown' | 'rejected';
  readonly error: unknown;
}

/** A program as its terminal sees it: it accepts input and resizes, and reports output and its exit. */
export interface BackendIo {
  /** How many bytes of input are queued until the program reads more. */
  readonly queuedBytes: number;
  /** False as soon as the program has ended, which may be a moment before `onExit`. */
  readonly isRunning: boolean;
  /** The line settings at exit, if they can be read. May be undefined if the program did not change them. */
  readonly settingsAtExit: LineSettings | undefined;
  /** Called once, in the turn of the event loop in which the backend was made. */
  connect(listener: BackendListener): void;
  /** This and the other methods are safe to call after the exit. */
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Synchronously delivers all output written so far. */
  flushOutput(): void;
  /** The line settings as they are now, where they can be read. */
  readSettings(): LineSettings | undefined;
  /** Ends the program, gracefully at first, and removes what was created for it. Resolves after `onExit`. */
  close(): Promise<void>;
}

export interface BackendProcess {
  readonly pid: number;
  /** If the program starts asynchronously, it has no pid until this resolves. */
  readonly started: Promise<void> | undefined;
  readonly cwd: string;
  /** The temporary folders that were made for it. */
  readonly folders: Pick<Folders, 'project' | 'home'>;
  /** Whether a signal such as that of Ctrl+Z has stopped it. */
  readonly isStopped: boolean;
  /** Await this before sending a signal, or a key that raises one. */
  beforeSignal(): Promise<void>;
  signal(name: NodeJS.Signals): void;
  /** Does what closing the window does, and no more: the terminal goes, and the program gets SIGHUP. */
  loseTerminal(): void;
  /** Kills the program and every process that it started. Resolves after `onExit`. */
  kill(): Promise<void>;
}

/** What runs behind a terminal: a process or a mounted component. */
export interface Backend {
  readonly io: BackendIo;
  /** Absent for a mounted component. */
  readonly process?: BackendProcess;
  /** Set only for a mounted component. */
  readonly fault?: Fault | undefined;
  /** What the program is waiting for the test to do, as the end of "The program …". Meanwhile it is not idle. */
  readonly awaited?: string | undefined;
  /** Whether a mounted component has a timer, a request or a connection that may still cause a paint. */
  readonly hasPendingWork?: boolean;
  /** Only a program with `commands` has this. */
  readonly stubs?: StubActivity | undefined;
  /** Why some of the program's output is missing, if it is. */
  readonly outputLoss?: string | undefined;
  /** The variables that the program was given. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether a process that the program started at or after `time` is still running. The time may be rounded. */
  hasChildSince?(time: number): boolean | Promise<boolean>;
  /** Lines for the end of a failure's message. */
  notes(state: { readonly hasExited: boolean; readonly hasStyles: boolean }): string[];
}
