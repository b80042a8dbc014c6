import type { PipedStream } from '../screen/cells/content.js';
import type { ExitStatus } from '../support/exit-status.js';
import type { StubActivity } from './commands.js';
import type { LineSettings } from './pty/line-settings.js';
import type { Folders } from './surroundings/folders.js';

/** What a backend tells its session. */
export interface BackendListener {
  /** The bytes are valid only during the call. */
  onOutput(bytes: Buffer): void;
  onPipedOutput(stream: PipedStream, bytes: Buffer): void;
  /** An error on the test's own side of the program, such as that of a command's handler. */
  onTestError(error: unknown): void;
  /** The terminal has gone dead under a program that a hang-up did not end. */
  onDisconnect(): void;
  /** Called once, after the last output. */
  onExit(status: ExitStatus): void;
}

/** An error of a component in the test's own process. */
export interface Fault {
  /** An error that was thrown ends all use of the terminal. A rejection is a result, which the test may expect. */
  readonly kind: 'thrown' | 'rejected';
  readonly error: unknown;
}

/** The terminal's side of a program: it takes input and sizes, and gives output and an end. */
export interface BackendIo {
  /** How many bytes of input wait for the program to make room for them. */
  readonly queuedBytes: number;
  /** False as soon as the program has ended, which may be a moment before `onExit`. */
  readonly isRunning: boolean;
  /** The line settings that the program left, where they can be read. Those that it has not changed may be left out. */
  readonly settingsAtExit: LineSettings | undefined;
  /** Called once, in the turn of the event loop in which the backend was made. */
  connect(listener: BackendListener): void;
  /** This and the other methods are safe to call after the exit. */
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Hands over all output that has been written so far, without waiting. */
  flushOutput(): void;
  /** The line settings as they are now, where they can be read. */
  readSettings(): LineSettings | undefined;
  /** Ends the program, gently at first, and removes what was made for it. It resolves after `onExit`. */
  close(): Promise<void>;
}

export interface BackendProcess {
  readonly pid: number;
  /** Where a program does not start at once, it has no pid until this resolves. */
  readonly started: Promise<void> | undefined;
  readonly cwd: string;
  /** The temporary folders that were made for it. */
  readonly folders: Pick<Folders, 'project' | 'home'>;
  /** To be awaited before it gets a signal, or a key that stands for one. */
  beforeSignal(): Promise<void>;
  signal(name: NodeJS.Signals): void;
  /** Ends it at once, with all that it started. It resolves after `onExit`. */
  kill(): Promise<void>;
}

/** Whatever stands behind a terminal. */
export interface Backend {
  readonly io: BackendIo;
  /** A mounted component has none. */
  readonly process?: BackendProcess;
  /** Only a mounted component can have one. */
  readonly fault?: Fault | undefined;
  /** What the test is doing for the program, which does not rest meanwhile. It ends the sentence "The program …". */
  readonly awaited?: string | undefined;
  /** Whether a mounted component has a timer, a request or a connection by which it may yet paint. */
  readonly hasPendingWork?: boolean;
  /** Only a program with `commands` has this. */
  readonly stubs?: StubActivity | undefined;
  /** Why some of the program's output is missing, if it is. */
  readonly outputLoss?: string | undefined;
  /** The variables that the program was given. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether a process that the program started at that time or later is still running. The time may be rounded. */
  hasChildSince?(time: number): boolean | Promise<boolean>;
  /** Lines for the end of a failure's message. */
  notes(state: { readonly hasExited: boolean; readonly hasStyles: boolean }): string[];
}
