import { deferred } from '../../support/clock.js';
import { FENCE } from './messages.js';

const FENCE_BYTES = Buffer.from(FENCE);
const NOTHING = Buffer.alloc(0);

/** The length of the longest suffix of `bytes` that may be the start of a fence. */
function partialFenceLength(bytes: Buffer): number {
  for (let length = Math.min(bytes.length, FENCE_BYTES.length - 1); length > 0; length--) {
    if (bytes.subarray(-length).equals(FENCE_BYTES.subarray(0, length))) return length;
  }
  return 0;
}

/**
 * For a terminal whose output cannot be drained. The preload writes a mark (the fence) after its output. Once the
 * fence arrives, all earlier output has arrived too.
 */
export class OutputFence {
  readonly #onOutput: (bytes: Buffer) => void;
  #onArrival: (() => void) | undefined;
  #held: Buffer = NOTHING;

  constructor(onOutput: (bytes: Buffer) => void) {
    this.#onOutput = onOutput;
  }

  /** Resolves once the next fence has arrived, or `stopExpecting` is called. */
  expect(): Promise<void> {
    const arrival = deferred<void>();
    this.#onArrival = arrival.resolve;
    return arrival.promise;
  }

  /** Passes output on, without the fence. */
  push(bytes: Buffer): void {
    if (!this.#onArrival) return this.#onOutput(bytes);
    const all = Buffer.concat([this.#held, bytes]);
    const at = all.indexOf(FENCE_BYTES);
    const end = at < 0 ? all.length - partialFenceLength(all) : at;
    this.#held = all.subarray(at < 0 ? end : at + FENCE_BYTES.length);
    if (end > 0) this.#onOutput(all.subarray(0, end));
    if (at >= 0) this.stopExpecting();
  }

  stopExpecting(): void {
    const held = this.#held;
    this.#held = NOTHING;
    if (held.length > 0) this.#onOutput(held);
    this.#onArrival?.();
    this.#onArrival = undefined;
  }
}
