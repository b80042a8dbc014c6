// Whether a program has left its terminal as it found it.
import { faultsIn } from '../../process/pty/line-settings.js';
import { makeStyle } from '../../screen/cells/style.js';
import { platform } from '../../support/platform.js';
import type { SessionReader } from '../session.js';

/** ConPTY turns focus events on for itself, and does not pass on what the program asks for. */
export const isOnConPty = (session: SessionReader): boolean => platform().isWindows && session.process !== undefined;

/** What the user's shell would inherit, each with the escape code that resets it. */
export function leftBehind(session: SessionReader): string[] {
  const { engine, io } = session;
  const { modes, cursor } = engine.screen();
  const { drawing } = engine.state;
  const { words } = makeStyle({ ...engine.pen, link: null });
  const faults: [unknown, string][] = [
    [modes.alternateScreen, 'the alternate screen (\\x1b[?1049l)'],
    [!cursor.visible, 'a hidden cursor (\\x1b[?25h)'],
    [modes.mouse, 'mouse reporting (\\x1b[?1000l)'],
    [modes.bracketedPaste, 'bracketed paste (\\x1b[?2004l)'],
    [modes.focusEvents && !isOnConPty(session), 'focus events (\\x1b[?1004l)'],
    [modes.applicationCursor, 'application cursor keys (\\x1b[?1l)'],
    [modes.applicationKeypad, 'the application keypad (\\x1b>)'],
    [modes.kittyKeyboard, 'the kitty keyboard protocol (\\x1b[<u)'],
    [modes.modifyOtherKeys, 'modifyOtherKeys (\\x1b[>4m)'],
    [!modes.autoWrap, 'wrapping switched off (\\x1b[?7h)'],
    [cursor.shape !== 'block', `the cursor shape "${cursor.shape}" (\\x1b[0 q)`],
    [drawing.hasCharset, 'another character set (\\x1b(B)'],
    [drawing.hasScrollRegion, 'a scroll region (\\x1b[r)'],
    [drawing.isInserting, 'insert mode (\\x1b[4l)'],
    [drawing.isReversed, 'reverse video (\\x1b[?5l)'],
    [engine.pen.link !== null, 'an open link (\\x1b]8;;\\x07)'],
    [words, `the open style "${words}" (\\x1b[0m)`],
  ];
  const modesLeft = faults.filter(([isLeft]) => isLeft).map(([, text]) => text);
  const settings = io.settingsAtExit;
  const settingsLeft = settings && 'words' in settings ? faultsIn(settings.words) : [];
  return [...modesLeft, ...settingsLeft].map((text) => `  ${text}`);
}

/** Why the state that the program left is unknown, if it is. */
export function whyUnknown(session: SessionReader): string | undefined {
  // Until it exits, a program may still change or restore the terminal.
  if (!session.exitBeforeClose) return 'The program has not exited. Make it quit first.';
  const settings = session.io.settingsAtExit;
  return settings && 'problem' in settings
    ? `The terminal's settings cannot be read with stty: ${settings.problem}`
    : undefined;
}
