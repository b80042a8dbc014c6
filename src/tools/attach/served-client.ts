import type { Socket } from 'node:net';
import { messageOf } from '../../support/errors.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { isRecord } from '../../support/validate.js';
import type { AttachInput } from './attachment.js';

export const MOST_REQUEST_CHARACTERS = 16_000_000;
const REQUEST_TIMEOUT_MS = 30_000;
const MOST_EARLY_MESSAGES = 100;

/** The runtime's end of one connection. A message that comes before the last request is answered is an attached user's input. */
export class Client {
  readonly socket: Socket;
  readonly #gone = new AbortController();
  readonly #onRequest: (request: object) => void;
  readonly #earlyInput: AttachInput[] = [];
  #hasRequest: boolean = false;
  #onInput: ((input: AttachInput) => void) | undefined;

  constructor(socket: Socket, onRequest: (request: object) => void) {
    this.socket = socket;
    this.#onRequest = onRequest;
    socket.on('close', () => this.#gone.abort());
    socket.setTimeout(REQUEST_TIMEOUT_MS, () => socket.destroy());
    readMessages(
      socket,
      MOST_REQUEST_CHARACTERS,
      (message) => this.#receive(message),
      (error) => this.#refuse(error),
    );
  }

  /** Aborts when the client disconnects. */
  get signal(): AbortSignal {
    return this.#gone.signal;
  }

  forwardInput(onInput: (input: AttachInput) => void): void {
    this.#onInput = onInput;
    for (const input of this.#earlyInput.splice(0)) onInput(input);
  }

  /** Sends the answer, and waits for the next request. */
  answer(answer: object): void {
    this.#hasRequest = false;
    this.socket.write(toLine(answer));
  }

  /** Sends the answer, and ends the connection. */
  finish(answer: object, onSent?: () => void): void {
    this.socket.end(toLine(answer), onSent);
  }

  #receive(message: unknown): void {
    if (!this.#hasRequest) {
      this.#hasRequest = true;
      this.socket.setTimeout(0);
      this.#onRequest(isRecord(message) ? message : {});
    } else if (this.#onInput) {
      this.#onInput(message as AttachInput);
    } else if (this.#earlyInput.length < MOST_EARLY_MESSAGES) {
      this.#earlyInput.push(message as AttachInput);
    } else {
      this.socket.destroy();
    }
  }

  #refuse(cause: unknown): void {
    const error = { code: 'INVALID_OPTION', message: `Malformed request: ${messageOf(cause)}` };
    this.finish({ error }, () => this.socket.destroy());
  }
}
