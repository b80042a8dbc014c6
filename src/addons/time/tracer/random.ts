// Gives a program seeded bytes wherever the kernel would give it random ones. Goldens hold these values, so they must
// never change. A request gets the SHAKE256 hash of a text such as `1.2 getrandom 0 16 3`: the seed, the process's place in
// the family, the source, the length, and the number of such requests since the process's last exec. The place is empty
// for the program, and `.2` for its second child. The source is `getrandom` with its flags, `device` or `start`.
import { createHash } from 'node:crypto';
import { getOrCreate } from '../../../support/collections.js';
import type { Call } from './call.js';
import type { Trap } from './filter.js';
import type { TracedProcess } from './tracee.js';
import { AT_RANDOM, auxiliaryValue } from './vdso.js';

const SYS = { read: 0, pread: 17, readv: 19, getrandom: 318 };
const START_BYTES = 16;
/** A larger request gets this much, and the program asks again for the rest. */
const MOST_BYTES = 1 << 24;

export class SeededRandom {
  readonly traps: readonly Trap[] = [
    {
      number: SYS.getrandom,
      handle: (call) => this.#fill(call, `getrandom ${call.int(2)}`, call.word(0), call.word(1)),
    },
    { number: SYS.read, handle: (call) => this.#read(call) },
    { number: SYS.pread, handle: (call) => this.#read(call) },
    { number: SYS.readv, handle: (call) => this.#read(call) },
  ];
  readonly #seed: number;
  /** How many requests of each kind a process has made. */
  readonly #counts = new WeakMap<TracedProcess, Map<string, number>>();

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** The kernel puts some random bytes on the stack of a new program. Go takes its seed from them. */
  seedStart(process: TracedProcess): void {
    process.write(auxiliaryValue(process, AT_RANDOM) ?? 0, this.#next(process, 'start', START_BYTES));
  }

  /** Each source and length has its own stream, so that a library's requests do not shift those of the program. */
  #next(process: TracedProcess, source: string, length: number): Buffer {
    const counts = getOrCreate(this.#counts, process, () => new Map<string, number>());
    const kind = `${source} ${length}`;
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    const text = `${this.#seed}${process.lineage} ${kind} ${count}`;
    return createHash('shake256', { outputLength: length }).update(text).digest();
  }

  #fill(call: Call, source: string, address: number, wanted: number): boolean {
    const length = Math.min(wanted, MOST_BYTES);
    if (length <= 0 || !call.process.write(address, this.#next(call.process, source, length))) return false;
    call.answer(length);
    return true;
  }

  #read(call: Call): boolean {
    if (!/^\/dev\/u?random$/.test(call.process.targetOf(call.int(0)))) return false;
    if (call.number !== SYS.readv) return this.#fill(call, 'device', call.word(1), call.word(2));
    const parts = call.process.read(call.word(1), 16 * Math.min(Math.max(call.int(2), 0), 1024)) ?? Buffer.alloc(0);
    for (let at = 0; at < parts.length; at += 16) {
      const length = Number(parts.readBigUInt64LE(at + 8));
      if (length > 0) return this.#fill(call, 'device', Number(parts.readBigUInt64LE(at)), length);
    }
    return false;
  }
}
