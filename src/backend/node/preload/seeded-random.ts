// Goldens hold these values, so they must never change. docs/node.md specifies them.
import type { UUID } from 'node:crypto';
import { load } from '../../../support/package.js';

/** The Mulberry32 generator, which gives whole numbers of 32 bits. */
function mulberry32(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const first = Math.imul(state ^ (state >>> 15), state | 1);
    const second = first ^ (first + Math.imul(first ^ (first >>> 7), first | 61));
    return (second ^ (second >>> 14)) >>> 0;
  };
}

function uuidFrom(next: () => number): UUID {
  const bytes = Buffer.alloc(16);
  for (let offset = 0; offset < bytes.length; offset += 4) bytes.writeUInt32BE(next(), offset);
  // The bits that mark version 4 and its variant.
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x40, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-') as UUID;
}

export function seedRandomness(seed: number): void {
  const nextForNumbers = mulberry32(seed);
  Math.random = () => nextForNumbers() / 2 ** 32;
  // Ids have a generator of their own, so that a library which calls Math.random does not change them.
  const nextForIds = mulberry32(~seed);
  const randomUUID = (): UUID => uuidFrom(nextForIds);
  const crypto = load('node:crypto') as typeof import('node:crypto');
  crypto.randomUUID = randomUUID;
  crypto.webcrypto.randomUUID = randomUUID;
  (load('node:module') as typeof import('node:module')).syncBuiltinESMExports();
}
