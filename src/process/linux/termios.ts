// The timeout that a terminal gives to a read, from the kernel's `struct termios`.

export const TERMIOS_BYTES = 36;

const OFFSETS = { localFlags: 12, time: 22, min: 23 };
const ICANON = 2;
const VTIME_UNIT_MS = 100;

export interface ReadTimeout {
  readonly ms: number;
  readonly kind: 'VTIME' | 'VTIME between bytes';
}

export function readTimeoutIn(termios: Buffer): ReadTimeout | undefined {
  const ms = termios.readUInt8(OFFSETS.time) * VTIME_UNIT_MS;
  const fewestBytes = termios.readUInt8(OFFSETS.min);
  if (termios.readUInt32LE(OFFSETS.localFlags) & ICANON || ms === 0 || fewestBytes === 1) return undefined;
  return { ms, kind: fewestBytes === 0 ? 'VTIME' : 'VTIME between bytes' };
}
