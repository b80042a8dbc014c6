// Tracks a program's unanswered requests. They pause its virtual clock, so that no timeout fires before the response.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import { Socket } from 'node:net';
import type { Patches } from '../../support/patches.js';
import { realNowMs } from './real-time.js';

/** A socket's `connect` call, or the first write to the socket since it last received data. */
interface Question {
  readonly askedAt: number;
  readonly bytesReadBefore: number;
  readonly isWrite: boolean;
}

/** A write on a server's socket is a response, so no reply to it is expected. */
const isOfServer = (socket: object): boolean => Boolean(Reflect.get(socket, 'server'));

export class Requests {
  readonly #questions = new WeakMap<object, Question>();
  /** The start time of each HTTP request, kept until the last byte of its response. */
  readonly #exchanges = new Map<object, number>();

  constructor(patches: Patches) {
    for (const name of ['connect', '_write', '_writev']) {
      patches.override(Socket.prototype, name, (original, args, socket) => {
        this.#noteQuestion(socket as Socket, name !== 'connect');
        return original(...args);
      });
    }
    function listen(channel: string, onRequest: (request: EventEmitter) => unknown): void {
      const listener = (message: unknown): unknown => onRequest((message as { request: EventEmitter }).request);
      subscribe(channel, listener);
      patches.onUndo(() => unsubscribe(channel, listener));
    }
    const begin = (request: EventEmitter): unknown => patches.isActive() && this.#exchanges.set(request, realNowMs());
    const end = (request: EventEmitter): unknown => this.#exchanges.delete(request);
    listen('undici:request:create', begin);
    listen('undici:request:trailers', end);
    listen('undici:request:error', end);
    listen('http.client.request.start', (request) => begin(request) && request.once('close', () => end(request)));
  }

  /** The start time of the latest request that is still open, on one of these streams or over HTTP. */
  lastOpenAt(streams: readonly object[]): number | undefined {
    const times = streams.flatMap((stream) => this.#openQuestionOn(stream as Socket) ?? []);
    const lastAt = [...times, ...this.#exchanges.values()].reduce((last, time) => Math.max(last, time), -Infinity);
    return lastAt === -Infinity ? undefined : lastAt;
  }

  #openQuestionOn(socket: Socket): number | undefined {
    const question = this.#questions.get(socket);
    return question?.bytesReadBefore === socket.bytesRead ? question.askedAt : undefined;
  }

  /** Only the first unanswered write counts, so a write-only socket, such as a log's, pauses the clock just once. */
  #noteQuestion(socket: Socket, isWrite: boolean): void {
    const isStillUnanswered = this.#questions.get(socket)?.isWrite && this.#openQuestionOn(socket) !== undefined;
    if (isStillUnanswered || isOfServer(socket)) return;
    this.#questions.set(socket, { askedAt: realNowMs(), bytesReadBefore: socket.bytesRead, isWrite });
  }
}
