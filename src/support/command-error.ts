import { TtysnapError } from './errors.js';

/** The errors of the command line that the library does not have. */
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

/** The documented code of anything thrown. */
export function codeOf(error: unknown): string {
  return error instanceof TtysnapError || error instanceof CommandError ? error.code : 'FAILED';
}
