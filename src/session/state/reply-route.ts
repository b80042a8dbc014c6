import type { BackendIo } from '../../process/backend.js';
import type { Link } from './link.js';

/** A program that sends queries and never reads would otherwise pile up replies without limit. */
const MOST_QUEUED_BYTES = 4_000_000;

interface RouteSetup {
  readonly link: Link;
  readonly io: Pick<BackendIo, 'queuedBytes' | 'write'>;
  readonly isOver: () => boolean;
  /** Decides when a reply that has crossed the link is written. */
  readonly schedule: (write: () => void) => void;
  readonly onArrival: () => void;
}

/** Takes the emulator's answers to queries to the program. */
export class ReplyRoute {
  readonly #setup: RouteSetup;
  #gathered: string[] | undefined;

  constructor(setup: RouteSetup) {
    this.#setup = setup;
  }

  send(reply: string): void {
    const { link, isOver, schedule } = this.#setup;
    if (this.#gathered) this.#gathered.push(reply);
    else if (!isOver()) link.carry(() => schedule(() => this.#write(reply)));
  }

  /**
   * Sends all replies that `parse` causes in one write. A program may stop listening soon, and each write can cost us
   * our CPU slice.
   */
  inOneWrite<Result>(parse: () => Result): Result {
    const replies: string[] = [];
    this.#gathered = replies;
    const result = parse();
    this.#gathered = undefined;
    if (replies.length > 0) this.send(replies.join(''));
    return result;
  }

  #write(reply: string): void {
    const { io, onArrival } = this.#setup;
    if (io.queuedBytes < MOST_QUEUED_BYTES) io.write(Buffer.from(reply));
    onArrival();
  }
}
