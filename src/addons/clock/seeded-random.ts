// Goldens hold these values, so they must never change. There are three Mulberry32 generators:
//
// - `Math.random` starts at the seed, and divides each number by 2³².
// - `randomUUID` and `randomUUIDv7` start at `~seed`.
// - `randomBytes`, `randomFill`, `getRandomValues` and `randomInt` start at `seed ^ BYTES_STREAM`.
import type { UUID } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { load } from '../../support/package.js';
import type { Patches } from '../../support/patches.js';
import { setImmediate } from './real-time.js';

type Crypto = typeof import('node:crypto');

/** XORed into the seed, so that the generator of bytes differs from the other two. */
const BYTES_STREAM = 0x5bd1e995;

/** The Mulberry32 generator, which returns 32-bit integers. */
function mulberry32(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const first = Math.imul(state ^ (state >>> 15), state | 1);
    const second = first ^ (first + Math.imul(first ^ (first >>> 7), first | 61));
    return (second ^ (second >>> 14)) >>> 0;
  };
}

/** Returns a version 4 UUID or, given `time`, a version 7 UUID that starts with that time. */
function uuidFrom(next: () => number, time?: number): UUID {
  const bytes = Buffer.alloc(16);
  for (let offset = 0; offset < bytes.length; offset += 4) bytes.writeUInt32BE(next(), offset);
  if (time !== undefined) bytes.writeUIntBE(time, 0, 6);
  // The bits that mark the version and its variant.
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | (time === undefined ? 0x40 : 0x70), 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') as UUID;
}

/** Each number supplies four bytes, the highest first. Unused bytes of the last number are dropped. */
function fill(bytes: Uint8Array, next: () => number): void {
  let number = 0;
  for (let index = 0; index < bytes.length; index++) {
    if (index % 4 === 0) number = next();
    bytes[index] = number >>> (24 - 8 * (index % 4));
  }
}

/** The bytes of a buffer that `randomFill` fills. Its offset and size count in elements. */
function partOf(target: ArrayBufferView | ArrayBuffer, offset: number = 0, size?: number): Uint8Array {
  const isView = ArrayBuffer.isView(target);
  const bytes = isView ? new Uint8Array(target.buffer, target.byteOffset, target.byteLength) : new Uint8Array(target);
  const width = (target as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  return bytes.subarray(offset * width, size === undefined ? undefined : (offset + size) * width);
}

function intFrom(next: () => number, bounds: readonly number[]): number {
  const [max = 0, min = 0] = bounds.filter((bound) => bound !== undefined).toReversed();
  const fraction = (next() * 2 ** 16 + (next() >>> 16)) / 2 ** 48;
  return min + Math.floor(fraction * (max - min));
}

/**
 * Replaces a function that either returns its value or passes it to a callback. `make`, Node's synchronous version,
 * validates the arguments. `seeded` then receives the value from `make` and the arguments. Both run synchronously, so
 * values are generated in call order.
 */
function overrideEitherWay(
  patches: Patches,
  crypto: Crypto,
  name: string,
  make: (...args: any[]) => unknown,
  seeded: Seeder,
): void {
  patches.override(crypto, name, (_, args) => {
    const callback =
      typeof args.at(-1) === 'function' ? (args.pop() as (error: null, value: unknown) => void) : undefined;
    const value = seeded(make(...args), args);
    if (!callback) return value;
    return void setImmediate(callback, null, value);
  });
}

type Seeder = (made: any, args: any[]) => unknown;

function seedBytes(patches: Patches, crypto: Crypto, next: () => number): void {
  const { randomBytes, randomFillSync, randomInt } = crypto;
  const refill: Seeder = (target: Uint8Array, [, offset, size]) => {
    fill(partOf(target, offset, size), next);
    return target;
  };
  overrideEitherWay(patches, crypto, 'randomBytes', randomBytes, (bytes) => refill(bytes, []));
  overrideEitherWay(patches, crypto, 'randomFill', randomFillSync, refill);
  overrideEitherWay(patches, crypto, 'randomFillSync', randomFillSync, refill);
  overrideEitherWay(patches, crypto, 'randomInt', randomInt, (_, bounds) => intFrom(next, bounds));
  patches.override(Object.getPrototypeOf(crypto.webcrypto), 'getRandomValues', (original, args) =>
    refill(original(...args), []),
  );
}

/** Ids and bytes have generators of their own, so that a library which calls Math.random does not change them. */
export type Generators = Readonly<Record<'numbers' | 'ids' | 'bytes', () => number>>;

export function generatorsFor(seed: number): Generators {
  return { numbers: mulberry32(seed), ids: mulberry32(~seed), bytes: mulberry32(seed ^ BYTES_STREAM) };
}

/** While the patches are active, `current` returns the generators of the running code. */
export function seedRandomness(patches: Patches, current: () => Generators): void {
  const crypto = load('node:crypto') as Crypto;
  patches.override(Math, 'random', () => current().numbers() / 2 ** 32);
  for (const owner of [crypto, Object.getPrototypeOf(crypto.webcrypto) as object]) {
    patches.override(owner, 'randomUUID', () => uuidFrom(current().ids));
  }
  if ('randomUUIDv7' in crypto) patches.override(crypto, 'randomUUIDv7', () => uuidFrom(current().ids, Date.now()));
  seedBytes(patches, crypto, () => current().bytes());
  syncBuiltinESMExports();
}
