import { constants } from 'node:os';

/** How a program ended. */
export interface ExitStatus {
  /** The exit code, or null if a signal killed the program. */
  readonly code: number | null;
  /** A name such as `'SIGTERM'`, or null. */
  readonly signal: string | null;
}

/** `exited with code 1`. */
export function describeExit({ code, signal }: ExitStatus): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export const SIGNAL_NUMBERS: Readonly<Record<string, number>> = constants.signals;

/** Returns `SIGTERM` for 15. A name is returned unchanged. */
export function signalName(signal: string | number): string {
  if (typeof signal === 'string') return signal;
  return Object.keys(SIGNAL_NUMBERS).find((name) => SIGNAL_NUMBERS[name] === signal) ?? `SIG${signal}`;
}
