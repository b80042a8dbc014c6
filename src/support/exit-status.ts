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
