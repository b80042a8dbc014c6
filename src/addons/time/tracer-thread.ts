// Starts the tracer's thread when a program needs it, and carries the messages between the two.
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { after } from '../../support/clock.js';
import { messageOf } from '../../support/errors.js';
import { packageFile } from '../../support/package.js';
import { withYarnHooks } from '../../support/plug-and-play.js';
import type { Addressed, Channel, Notice, Order } from './messages.js';

export interface TracerClient {
  onNotice(notice: Notice): void;
  /** The thread has failed. The kernel then kills every process that it has traced. */
  onLoss(reason: string): void;
}

/** A thread with no program is kept for this long, since the next test is likely to need it. */
const KEPT_MS = 2000;

let current: TracerThread | undefined;

export class TracerThread {
  readonly #worker: Worker;
  readonly #port: MessagePort;
  readonly #bell = new Int32Array(new SharedArrayBuffer(4));
  readonly #clients = new Map<number, TracerClient>();
  #lastId: number = 0;
  #awaitedCount: number = 0;
  #cancelEnd: (() => void) | undefined;

  private constructor() {
    const { port1, port2 } = new MessageChannel();
    const workerData: Channel = { port: port2, bell: this.#bell };
    // Without the flags and variables of this process, no loader or coverage tool starts in the thread.
    const options = { workerData, transferList: [port2], execArgv: [], env: { NODE_OPTIONS: withYarnHooks() ?? '' } };
    this.#worker = new Worker(packageFile('dist', 'tracer.cjs'), options);
    this.#worker.on('error', (error) => this.#lose(error)).unref();
    this.#port = port1;
    port1.on('message', (notice: Addressed<Notice>) => this.#clients.get(notice.id)?.onNotice(notice)).unref();
  }

  static get shared(): TracerThread {
    current ??= new TracerThread();
    return current;
  }

  /** Returns the id for the client's orders. */
  join(client: TracerClient): number {
    this.#cancelEnd?.();
    this.#lastId++;
    this.#clients.set(this.#lastId, client);
    return this.#lastId;
  }

  leave(id: number): void {
    this.send(id, { name: 'release' });
    this.#clients.delete(id);
    if (this.#clients.size > 0) return;
    this.#cancelEnd?.();
    this.#cancelEnd = after(KEPT_MS, () => this.#end(), 'background');
  }

  send(id: number, order: Order): void {
    this.#port.postMessage({ ...order, id });
    Atomics.add(this.#bell, 0, 1);
    Atomics.notify(this.#bell, 0);
  }

  /** The thread keeps this process alive only while an answer is awaited. */
  async keepAliveFor<T>(answer: Promise<T>): Promise<T> {
    this.#awaitedCount++;
    this.#port.ref();
    const value = await answer;
    this.#awaitedCount--;
    if (this.#awaitedCount === 0) this.#port.unref();
    return value;
  }

  #end(): void {
    if (current === this) current = undefined;
    this.#port.close();
    void this.#worker.terminate();
  }

  #lose(error: unknown): void {
    this.#end();
    for (const client of this.#clients.values()) client.onLoss(messageOf(error));
  }
}
