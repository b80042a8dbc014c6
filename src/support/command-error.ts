import { TtysnapError } from './errors.js';

/** An error that only the CLI throws, not the library. */
export class CommandError extends Error {
  readonly code: string;
  /** Set where the code alone does not decide that. */
  readonly exitCode: number | undefined;

  constructor(
    code:
      | 'UNKNOWN_TAB'
      | 'TAB_IN_USE'
      | 'VERSION_MISMATCH'
      | 'RUNTIME_FAILED'
      | 'NOT_A_TTY'
      | 'MISMATCH'
      | 'FAILED'
      | (string & {}),
    message: string,
    exitCode?: number,
  ) {
    super(message);
    this.code = code;
    this.exitCode = exitCode;
  }
}

/** Returns the documented error code for any thrown value. */
export function codeOf(error: unknown): string {
  return error instanceof TtysnapError || error instanceof CommandError ? error.code : 'FAILED';
}

/** The error codes that mean a usage error. */
const WRONG_CALL = ['INVALID_OPTION', 'OUT_OF_RANGE', 'UNKNOWN_KEY', 'UNKNOWN_TAB', 'NOT_A_TTY'];

/** What the CLI exits with after any thrown value. */
export function exitCodeOf(error: unknown): number {
  if (error instanceof CommandError && error.exitCode !== undefined) return error.exitCode;
  return WRONG_CALL.includes(codeOf(error)) ? 2 : 1;
}
