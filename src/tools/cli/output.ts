import { wantsColor } from '../../support/color.js';
import { codeOf } from '../../support/command-error.js';
import { messageOf } from '../../support/errors.js';

/** The error codes that mean a usage error. */
const WRONG_CALL = ['INVALID_OPTION', 'OUT_OF_RANGE', 'UNKNOWN_KEY', 'UNKNOWN_TAB', 'NOT_A_TTY'];

/** What a command prints: text for a person, or with `--json`, one object on stdout whatever happens. */
export class Output {
  isJson: boolean = false;
  readonly #warnings: string[] = [];

  /** Whether to use colour. The flag decides first, then the usual variables, then whether stdout is a terminal. */
  hasColor(flag: boolean | undefined): boolean {
    return flag ?? wantsColor();
  }

  readonly warn = (message: string): void => {
    if (this.isJson) this.#warnings.push(message);
    else process.stderr.write(`ttysnap: ${message}\n`);
  };

  result(data: object, text: string = ''): void {
    if (this.isJson) {
      process.stdout.write(
        `${JSON.stringify({ ...data, ...(this.#warnings.length > 0 && { warnings: this.#warnings }) })}\n`,
      );
    } else if (text !== '') {
      process.stdout.write(`${text}\n`);
    }
  }

  fail(error: unknown): void {
    const code = codeOf(error);
    if (this.isJson) this.result({ error: { code, message: messageOf(error) } });
    else this.warn(messageOf(error));
    process.exitCode = WRONG_CALL.includes(code) ? 2 : 1;
  }
}

export const output: Output = new Output();
