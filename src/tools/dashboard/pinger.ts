import type { Socket } from 'node:net';
import { toLine } from '../../support/ndjson.js';
import { HEARTBEAT_MS, PING } from './live/pane.js';

const MOST_UNANSWERED_PINGS = 2;

/** Tracks whether the process behind a socket still answers, until the socket closes. */
export class Pinger {
  readonly #onChange: () => void;
  #unansweredCount: number = 0;

  /** `onChange` is called when the process stops answering, and when it answers again. */
  constructor(socket: Socket, onChange: () => void) {
    this.#onChange = onChange;
    const timer = setInterval(() => this.#ping(socket), HEARTBEAT_MS);
    socket.on('close', () => clearInterval(timer));
  }

  get isSilent(): boolean {
    return this.#unansweredCount > MOST_UNANSWERED_PINGS;
  }

  /** Any message counts as an answer. */
  noteAnswer(): void {
    const wasSilent = this.isSilent;
    this.#unansweredCount = 0;
    if (wasSilent) this.#onChange();
  }

  #ping(socket: Socket): void {
    if (this.isSilent) return;
    socket.write(toLine(PING));
    this.#unansweredCount++;
    if (this.isSilent) this.#onChange();
  }
}
