// All that a pace may know of its session. A session holds its pace, so nothing in this folder imports the session.
import type { Engine } from '../../emulator/engine.js';
import type { Backend, BackendIo, BackendProcess } from '../../process/backend.js';
import type { Screen } from '../../screen/screen.js';
import type { Clock } from '../../support/clock.js';
import type { ExitStatus } from '../../support/exit-status.js';
import { InputLog, type SessionListener } from '../state/events.js';
import { LastKey, type Moment } from '../state/last-key.js';
import { Link } from '../state/link.js';

export interface PacedSession {
  readonly clock: Clock;
  readonly backend: Backend;
  readonly io: BackendIo;
  readonly process: BackendProcess | undefined;
  readonly engine: Pick<Engine, 'history' | 'paintingMsLeft'>;
  readonly input: Readonly<InputLog>;
  readonly link: Link;
  readonly lastKey: LastKey;
  readonly lastOutputAt: number;
  readonly eventCount: number;
  readonly exit: ExitStatus | undefined;
  readonly exited: Promise<ExitStatus>;
  readonly isOver: boolean;
  readonly settleMs: number;
  readonly timeoutMs: number;
  readonly testTimeLeftMs: number;
  /** Decides when the answer to a query is sent. */
  scheduleReply: (send: () => void) => void;
  moment(): Moment;
  flushOutput(): void;
  subscribe(listener: SessionListener): () => void;
  wakeWaits(): void;
  assertNoFault(): void;
  othersSleepFor(ms: number): Promise<boolean>;
}

/** What a wait reads, as its pace sees it. */
export interface Watched {
  readonly session: PacedSession;
  /** Does one slice of the work for the next read, if more than one slice is left. Returns whether it did. */
  readAhead?(): boolean;
  /** The current state. Returns the same object until something changes. */
  read(): Screen;
  /** The state at a moment since the last key. */
  readAt(moment: Moment): Screen;
  /** The subject does not count as settled until it has shown something. */
  hasShownAnything(): boolean;
  /** The subject does not count as settled while input is queued. */
  hasQueuedInput(): boolean;
}
