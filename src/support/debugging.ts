import { writeSync } from 'node:fs';

const STANDARD_ERROR = 2;

/** Whether a person is stepping through the tests, and so needs time. */
export function isDebugging(): boolean {
  return process.env.TTYSNAP_DEBUG === '1';
}

/** Tells that person at once. A runner would hold back what goes through `console`. */
export function tellDebugger(message: string): void {
  writeSync(STANDARD_ERROR, `\nttysnap: ${message}\n`);
}
