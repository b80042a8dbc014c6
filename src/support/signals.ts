import { constants } from 'node:os';

export const SIGNAL_NUMBERS: Readonly<Record<string, number>> = constants.signals;

/** `SIGTERM` for 15, and for itself. */
export function signalName(signal: string | number): string {
  if (typeof signal === 'string') return signal;
  return Object.keys(SIGNAL_NUMBERS).find((name) => SIGNAL_NUMBERS[name] === signal) ?? `SIG${signal}`;
}
