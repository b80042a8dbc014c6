import type { PipedStream } from '../screen/grid/grid.js';
import type { ActivityProbe } from './activity-probe.js';
import type { ExitStatus } from './exit-status.js';
import type { Folders } from './processes/folders.js';
import type { ProgramClock } from './program-clock.js';
import type { LineSettings } from './pty/line-settings.js';

/** What a backend tells its session. */
export interface BackendListener {
  /** The bytes are valid only during the call. */
  onOutput(bytes: Buffer): void;
  onPipedOutput(stream: PipedStream, bytes: Buffer): void;
  /** Called once, after the last output. */
  onExit(status: ExitStatus): void;
}

/** An error of a component in the test's own process. */
export interface Fault {
  /** An error that was thrown ends all use of the terminal. A rejection is a result, which the test may expect. */
  readonly kind: 'thrown' | 'rejected';
  readonly error: unknown;
}

/** What anybody may read of a backend. Only its session acts on it. */
export interface BackendStatus {
  /** Absent where there is no process. */
  readonly pid?: number;
  /** Where a program does not start at once, it has no pid until this resolves. */
  readonly started?: Promise<void> | undefined;
  /** ConPTY turns focus events on for itself, and does not pass on what the program asks for. */
  readonly isConPty?: boolean;
  readonly probe?: ActivityProbe | undefined;
  /** Only a program whose time is virtual has one. */
  readonly programClock?: ProgramClock | undefined;
  /** How many bytes of input wait for the program to make room for them. */
  readonly queuedBytes: number;
  /** False as soon as the program has ended, which may be a moment before `onExit`. */
  readonly isRunning: boolean;
  /** The folder that the program started in. */
  readonly cwd?: string;
  /** The temporary folders that were made for the program. */
  readonly folders?: Pick<Folders, 'project' | 'home'>;
  /** The variable that tells the program that it runs in CI. */
  readonly ciVariable?: string | undefined;
  /** The variables that the program was given. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The line settings as they are now, where they can be read. */
  readSettings?(): LineSettings | undefined;
  readonly fault?: Fault | undefined;
  /** Why a component may paint nothing, or use no colour. */
  readonly environmentProblem?: string | undefined;
  /** Resolves once the program has dealt with its input. Only a backend that can know that has this. */
  untilInputHandled?(): Promise<void>;
  /** To be awaited before the program gets a signal, or a key that stands for one. */
  beforeSignal?(): Promise<void>;
  /** The seed by which output is cut and delayed on purpose. */
  readonly jitterSeed?: string | undefined;
  /** The line settings that the program left, where they outlast it. */
  readonly settingsAtExit?: LineSettings | undefined;
}

/** Whatever stands behind a terminal. It takes input and sizes, and gives output and an end. */
export interface Backend extends BackendStatus {
  /** Called once, in the turn of the event loop in which the backend was made. */
  connect(listener: BackendListener): void;
  /** This and the other methods are safe to call after the exit. */
  write(bytes: Buffer): void;
  resize(cols: number, rows: number): void;
  /** Hands over all output that has been written so far, without waiting. */
  flushOutput(): void;
  /** Absent where there is no process. */
  signal?(name: NodeJS.Signals): void;
  /** Ends the program at once. It resolves after `onExit`. */
  kill(): Promise<void>;
  /** Ends the program, gently at first, and removes what was made for it. It resolves after `onExit`. */
  close(): Promise<void>;
}
