import type { NewPlugin } from 'pretty-format';
import { TRANSCRIPT_END } from '../src/screen/golden/parse-transcript.js';
import { explainReplacement } from '../src/screen/provenance.js';
import { drawPicture } from '../src/screen/render/picture.js';
import { Screen } from '../src/screen/screen.js';
import type { Session } from '../src/session/session.js';
import { explainTooLittle } from '../src/session/verdict/too-little.js';
import { shared } from '../src/support/shared.js';
import { invalid } from '../src/support/validate.js';
import { Locator } from '../src/terminal/locator.js';
import { Terminal } from '../src/terminal/terminal.js';
import { Transcript } from '../src/terminal/transcript.js';

/** A pretty-format plugin. The shape fits the versions that Vitest and Jest each bring. */
export interface Serializer {
  test(value: unknown): boolean;
  serialize(value: unknown, config: unknown, indentation: string): string;
}

/** While a runner takes a snapshot, the terminals whose transcripts go into it. */
const printing = shared<{ sessions?: Session[] | undefined }>('printed transcripts', () => ({}));

/** @internal Runs `print`, and also returns the sessions whose transcripts it printed. */
export function notePrintedTranscripts<T>(print: () => T): { value: T; sessions: readonly Session[] } {
  const sessions: Session[] = [];
  printing.sessions = sessions;
  try {
    return { value: print(), sessions };
  } finally {
    printing.sessions = undefined;
  }
}

function goldenOf(screen: Screen): string {
  const { replacement } = screen.state;
  if (!replacement) return screen.toString();
  throw invalid([...explainReplacement(replacement), '', 'What came after:', drawPicture(replacement.grid)].join('\n'));
}

function goldenOfTranscript(transcript: Transcript, isNested: boolean): string {
  const { session } = transcript.source;
  if (!session.exitBeforeClose) {
    throw invalid(
      'A plain snapshot cannot wait for a program that still runs. Use await expect(term.transcript).toMatchScreenSnapshot().',
    );
  }
  const tooLittle = explainTooLittle(transcript.source, transcript.source.read(), { isNew: false });
  if (tooLittle) throw invalid(tooLittle.join('\n'));
  printing.sessions?.push(session);
  return isNested ? `${transcript.toString()}\n${TRANSCRIPT_END}` : transcript.toString();
}

/**
 * Prints a Screen, or the transcript of a program that has ended, in golden format. A plain `toMatchSnapshot()` then
 * stores it, even inside an object.
 */
export const screenSerializer: Serializer = {
  test: (value) =>
    value instanceof Screen || value instanceof Transcript || value instanceof Terminal || value instanceof Locator,
  serialize(value, _config, indentation) {
    if (value instanceof Screen) return goldenOf(value).replaceAll('\n', `\n${indentation}`);
    if (value instanceof Transcript) {
      return goldenOfTranscript(value, indentation !== '').replaceAll('\n', `\n${indentation}`);
    }
    if (value instanceof Locator) {
      throw invalid('A snapshot of a locator holds nothing of the screen. Take one of locator.matches().');
    }
    throw invalid('A plain snapshot cannot wait for a terminal. Use await expect(term).toMatchScreenSnapshot().');
  },
} satisfies Serializer & NewPlugin;
