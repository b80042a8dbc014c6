/** Up to 13 letters and digits that stand for a text in a file name. It is FNV-1a, since node:crypto is slow to load. */
export function shortHash(text: string): string {
  return Buffer.from(text)
    .reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(36);
}
