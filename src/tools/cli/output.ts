import { wantsColor } from '../../support/color.js';
import { codeOf, exitCodeOf } from '../../support/command-error.js';
import { messageOf } from '../../support/errors.js';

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
      const warnings = this.#warnings.splice(0);
      process.stdout.write(`${JSON.stringify({ ...data, ...(warnings.length > 0 && { warnings }) })}\n`);
    } else if (text !== '') {
      process.stdout.write(`${text}\n`);
    }
  }

  /** Prints something for a reader, and keeps it out of a pipe. */
  aside(text: string | undefined): void {
    if (text && !this.isJson) process.stderr.write(`${text}\n`);
  }

  fail(error: unknown): void {
    const code = codeOf(error);
    if (this.isJson) this.result({ error: { code, message: messageOf(error) } });
    else this.warn(messageOf(error));
    process.exitCode = exitCodeOf(error);
  }
}

export const output: Output = new Output();
