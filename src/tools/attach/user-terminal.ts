import { writeSync } from 'node:fs';
import { MAX_SIZE } from '../../screen/cells/grid.js';
import { CommandError } from '../../support/command-error.js';

/** Ctrl+], in the plain, kitty and modifyOtherKeys encodings. */
export const HOTKEY = /\x1d|\x1b\[93(?::\d+)*;5(?::1)?u|\x1b\[27;5;93~/;

// Wrapping is off, so that a row wider than the window cannot push the others down.
const ENTER = '\x1b[?1049h\x1b[?7l';
const LEAVE =
  '\x1b[?2026l\x1b[=0u\x1b[>4;0m\x1b[?1;9;1000;1002;1003;1004;1005;1006;1015;1016;2004l\x1b>\x1b[m\x1b[0 q\x1b[?7;25h\x1b[?1049l';

export function assertTty(command: string): void {
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new CommandError('NOT_A_TTY', `${command} needs a terminal on its input and its output.`);
  }
}

/** The size of the user's window, clamped to the sizes that ttysnap supports. */
export function windowSize(): { cols: number; rows: number } {
  return {
    cols: Math.min(Math.max(process.stdout.columns || 80, 2), MAX_SIZE),
    rows: Math.min(process.stdout.rows || 24, MAX_SIZE),
  };
}

/**
 * Takes over the user's terminal while `body` runs, and restores it however `body` ends. A signal resolves
 * `interrupted`. Input is passed on as latin1, one character per byte.
 */
export async function withUserTerminal<T>(
  onInput: (bytes: string) => void,
  body: (interrupted: Promise<void>) => Promise<T>,
): Promise<T> {
  const { stdin, stdout } = process;
  const restore = (): void => void writeSync(stdout.fd, LEAVE);
  const interrupted = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT']) process.once(signal, () => resolve());
    stdin.on('end', resolve).on('error', () => resolve());
  });
  process.once('exit', restore);
  stdin.setRawMode(true).setEncoding('latin1').on('data', onInput);
  stdout.on('error', () => {}).write(ENTER);
  try {
    return await body(interrupted);
  } finally {
    process.off('exit', restore);
    stdout.write(LEAVE);
    stdin.off('data', onInput).setRawMode(false).pause();
  }
}
