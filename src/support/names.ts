import { performance } from 'node:perf_hooks';

/**
 * Returns a name that is unique across processes. It is guessable, because node:crypto would slow down every import.
 */
export function uniqueName(): string {
  const parts = [process.pid, performance.timeOrigin * 1e3, performance.now() * 1e6];
  return parts.map((part) => `${Math.round(part).toString(36)}_`).join('');
}

/** Hashes text to 64 bits. Uses FNV-1a, since node:crypto is slow to load. */
export function hashOf(text: string): bigint {
  const addByte = (sum: bigint, byte: number): bigint => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
  return Buffer.from(text).reduce(addByte, 0xcbf29ce484222325n);
}

/** Hashes text to at most 13 letters and digits, for a file name. */
export const shortHash = (text: string): string => hashOf(text).toString(36);
