// The settings of a terminal's line discipline, such as echo. Node cannot read them, so `stty` does.
import { execFileSync } from 'node:child_process';
import { messageOf } from '../../support/errors.js';
import { systemPath } from '../../support/platform.js';

/** The words of `stty -a`, such as `-echo` and `intr=^C`, or why they could not be read. */
export type LineSettings = { readonly words: ReadonlySet<string> } | { readonly problem: string };

/** The problems that a person at a shell would notice, keyed by the word in the output of `stty`. */
const FAULTS: Readonly<Record<string, string>> = {
  '-echo': 'echo switched off (stty echo)',
  '-icanon': 'line editing switched off (stty icanon)',
  '-isig': 'Ctrl+C and Ctrl+Z switched off (stty isig)',
  '-iexten': 'Ctrl+W and Ctrl+V switched off (stty iexten)',
  '-echoe': 'Backspace not erasing (stty echoe)',
  tostop: 'background jobs stopped as they print (stty -tostop)',
  '-icrnl': 'Enter not ending a line (stty icrnl)',
  igncr: 'Enter ignored (stty -igncr)',
  '-opost': 'output processing switched off (stty opost)',
  '-onlcr': 'line feeds that do not return the cursor (stty onlcr)',
};

const USUAL_KEYS: Readonly<Record<string, string>> = {
  intr: '^C',
  quit: '^\\',
  susp: '^Z',
  eof: '^D',
  erase: '^?',
  kill: '^U',
  werase: '^W',
};

export function readLineSettings(terminalFd: number): LineSettings {
  try {
    const text = execFileSync('stty', ['-a'], {
      cwd: '/',
      env: { PATH: systemPath(), LC_ALL: 'C' },
      stdio: [terminalFd, 'pipe', 'ignore'],
      encoding: 'utf8',
    });
    return { words: new Set(text.replaceAll(' = ', '=').split(/[\s;]+/)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

/** The settings that leave a terminal hard to use, each with the command that fixes it. */
export function faultsIn(words: ReadonlySet<string>): string[] {
  const flags = Object.entries(FAULTS).flatMap(([word, fault]) => (words.has(word) ? [fault] : []));
  const keys = Object.entries(USUAL_KEYS).flatMap(([name, usual]) => {
    const key = [...words].find((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ?? usual;
    return key === usual ? [] : [`the key for ${name} set to ${key} (stty ${name} ${usual})`];
  });
  return [...flags, ...keys];
}
