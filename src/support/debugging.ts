import { writeSync } from 'node:fs';

const STANDARD_ERROR = 2;

/** Whether a person is stepping through the tests, and so needs time. */
export function isDebugging(): boolean {
  return process.env.TTYSNAP_DEBUG === '1';
}

/** Prints straight to stderr for the person debugging, because a runner buffers `console` output. */
export function tellDebugger(message: string): void {
  writeSync(STANDARD_ERROR, `\nttysnap: ${message}\n`);
}
