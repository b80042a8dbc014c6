import { TtysnapError } from './errors.js';

/** An error that only the CLI throws, not the library. */
export class CommandError extends Error {
  readonly code: string;

  constructor(
    code: 'UNKNOWN_TAB' | 'VERSION_MISMATCH' | 'RUNTIME_FAILED' | 'NOT_A_TTY' | 'MISMATCH' | 'FAILED' | (string & {}),
    message: string,
  ) {
    super(message);
    this.code = code;
  }
}

/** Returns the documented error code for any thrown value. */
export function codeOf(error: unknown): string {
  return error instanceof TtysnapError || error instanceof CommandError ? error.code : 'FAILED';
}
