// The requests of a program that have no answer yet. They hold its virtual clock, so that no timeout overtakes them.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { EventEmitter } from 'node:events';
import { Socket } from 'node:net';
import type { Patches } from '../../support/patches.js';
import { realNowMs } from './real-time.js';

/** The connecting of a socket, or the first write to it since it last got anything. */
interface Question {
  readonly askedAt: number;
  readonly bytesReadBefore: number;
  readonly isWrite: boolean;
}

/** What a server writes is an answer, and nobody owes it one. */
const isOfServer = (socket: object): boolean => Boolean(Reflect.get(socket, 'server'));

export class Requests {
  readonly #questions = new WeakMap<object, Question>();
  /** When each HTTP request began, until the last byte of its answer. */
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

  /** When the last request began that is still open, on one of these streams or over HTTP. */
  lastOpenAt(streams: readonly object[]): number | undefined {
    const times = streams.flatMap((stream) => this.#openQuestionOn(stream as Socket) ?? []);
    const lastAt = [...times, ...this.#exchanges.values()].reduce((last, time) => Math.max(last, time), -Infinity);
    return lastAt === -Infinity ? undefined : lastAt;
  }

  #openQuestionOn(socket: Socket): number | undefined {
    const question = this.#questions.get(socket);
    return question?.bytesReadBefore === socket.bytesRead ? question.askedAt : undefined;
  }

  /** A socket that is only ever written to, such as a log's, thus holds the clock once. */
  #noteQuestion(socket: Socket, isWrite: boolean): void {
    const isStillUnanswered = this.#questions.get(socket)?.isWrite && this.#openQuestionOn(socket) !== undefined;
    if (isStillUnanswered || isOfServer(socket)) return;
    this.#questions.set(socket, { askedAt: realNowMs(), bytesReadBefore: socket.bytesRead, isWrite });
  }
}
