import { constants } from 'node:os';

/** How a program ended. */
export interface ExitStatus {
  /** Null after a signal. */
  readonly code: number | null;
  /** A name such as `'SIGTERM'`, or null. */
  readonly signal: string | null;
}

/** `exited with code 1`. */
export function describeExit({ code, signal }: ExitStatus): string {
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

export const SIGNAL_NUMBERS: Readonly<Record<string, number>> = constants.signals;

/** `SIGTERM` for 15, and for itself. */
export function signalName(signal: string | number): string {
  if (typeof signal === 'string') return signal;
  return Object.keys(SIGNAL_NUMBERS).find((name) => SIGNAL_NUMBERS[name] === signal) ?? `SIG${signal}`;
}
