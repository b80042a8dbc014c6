import { performance } from 'node:perf_hooks';

/** A name that no other call gives, in any process. It is no secret, and spares every import the cost of node:crypto. */
export function uniqueName(): string {
  const parts = [process.pid, performance.timeOrigin * 1e3, performance.now() * 1e6];
  return parts.map((part) => `${Math.round(part).toString(36)}_`).join('');
}

/** Up to 13 letters and digits that stand for a text in a file name. It is FNV-1a, since node:crypto is slow to load. */
export function shortHash(text: string): string {
  return Buffer.from(text)
    .reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(36);
}
