/** Why ttysnap failed. Codes are stable; messages are not. */
export type ErrorCode =
  | 'SPAWN_FAILED'
  | 'WAIT_TIMEOUT'
  | 'PROCESS_EXITED'
  | 'TERMINAL_CLOSED'
  | 'UNKNOWN_KEY'
  | 'MOUSE_NOT_ENABLED'
  | 'AMBIGUOUS_LOCATOR'
  | 'OUT_OF_RANGE'
  | 'INVALID_OPTION'
  | 'INVALID_GOLDEN'
  | 'BUG_FOUND'
  | 'WRITE_FAILED'
  | 'UNSUPPORTED';

const BRAND = Symbol.for('ttysnap.error');

/** The one error that ttysnap throws. The message names the cause and the fix. */
export class TtysnapError extends Error {
  /** Why it failed. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }

  /** Makes `instanceof` work across the ESM and CommonJS builds, which can both be loaded at once. */
  static override [Symbol.hasInstance](value: unknown): value is TtysnapError {
    return typeof value === 'object' && value !== null && BRAND in value;
  }
}

Object.defineProperties(TtysnapError.prototype, {
  [BRAND]: { value: true },
  name: { value: 'TtysnapError', writable: true, configurable: true },
});

/** Replaces the stack of `error` with the stack of `site`, without its first `skip` frames. */
export function adoptStack<E extends Error>(error: E, site: { stack?: string }, skip: number): E {
  const frames = (site.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line));
  error.stack = [`${error.name}: ${error.message}`, ...frames.slice(skip)].join('\n');
  return error;
}

/** Runs the body of a public async function, so that an error raised from a timer still points at the user's line. */
export async function atCallSite<T>(body: () => T | Promise<T>): Promise<T> {
  const site = {};
  Error.captureStackTrace(site, atCallSite);
  try {
    return await body();
  } catch (error) {
    throw error instanceof TtysnapError ? adoptStack(error, site, 1) : error;
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return String((error as Partial<Error> | undefined)?.message ?? error);
}

/** The `code` of a failed system call, such as `ENOENT`. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export const writeFailure = (message: string): TtysnapError => new TtysnapError('WRITE_FAILED', message);

/** The error for something that this system, or this version of a package, cannot do. */
export const unsupported = (message: string): TtysnapError => new TtysnapError('UNSUPPORTED', message);
