// What the kernel does with a terminal's input while it is not in raw mode: echo, line editing and signal keys.

/** The effect of one key. */
export interface KeyEffect {
  readonly echo: string;
  /** Text for the program to read. `null` is the end of its input. */
  readonly input?: string | null;
  readonly signal?: 'SIGINT' | 'SIGQUIT';
}

const MOST_LINE_BYTES = 4095;

const isControl = (char: string): boolean => char < ' ' && char !== '\t' && char !== '\n';

/** `^C` for Ctrl+C. */
const echoOf = (char: string): string => (isControl(char) ? `^${String.fromCharCode(char.charCodeAt(0) + 64)}` : char);

export class LineDiscipline {
  #line: string[] = [];
  #lineBytes: number = 0;

  /** Returns and clears the part of the line typed so far, as a switch to raw mode does. */
  takeLine(): string {
    this.#lineBytes = 0;
    return this.#line.splice(0).join('');
  }

  press(char: string): KeyEffect {
    switch (char) {
      case '\r':
      case '\n':
        return { echo: '\n', input: `${this.takeLine()}\n` };
      case '\x04':
        return { echo: '', input: this.takeLine() || null };
      case '\x03':
      case '\x1c':
        this.takeLine();
        return { echo: echoOf(char), signal: char === '\x03' ? 'SIGINT' : 'SIGQUIT' };
      case '\x7f':
        return this.#eraseFrom(Math.max(this.#line.length - 1, 0));
      case '\x15':
        return this.#eraseFrom(0);
      case '\x17':
        return this.#eraseFrom(this.#startOfLastWord());
      default:
        return this.#add(char);
    }
  }

  #add(char: string): KeyEffect {
    if (this.#lineBytes < MOST_LINE_BYTES) {
      this.#line.push(char);
      this.#lineBytes += Buffer.byteLength(char);
    }
    return { echo: echoOf(char) };
  }

  #startOfLastWord(): number {
    const isInWord = (char: string): boolean => /[\p{L}\p{N}_]/u.test(char);
    const end = this.#line.findLastIndex(isInWord);
    return this.#line.findLastIndex((char, index) => index < end && !isInWord(char)) + 1;
  }

  #eraseFrom(start: number): KeyEffect {
    const erased = this.#line.splice(start);
    this.#lineBytes -= Buffer.byteLength(erased.join(''));
    return { echo: erased.map((char) => '\b \b'.repeat(isControl(char) ? 2 : 1)).join('') };
  }
}
