// Whether a program has left its terminal as it found it.
import { MODE } from '../../emulator/mode-switches.js';
import { faultsIn } from '../../process/pty/line-settings.js';
import { makeStyle } from '../../screen/cells/style.js';
import { platform } from '../../support/platform.js';
import type { SessionReader } from '../session.js';

/** ConPTY turns focus events on for itself, and does not pass on what the program asks for. */
export const isOnConPty = (session: SessionReader): boolean => platform().isWindows && session.process !== undefined;

/** The modes that `Modes` does not have, with the state in which each is a fault. */
const OTHER_MODES: readonly (readonly [mode: string, isOn: boolean, text: string])[] = [
  [MODE.keyboardLock, true, 'a locked keyboard'],
  [MODE.noLocalEcho, false, 'local echo'],
  [MODE.columns132, true, '132 columns'],
  [MODE.smoothScroll, true, 'smooth scrolling'],
  [MODE.reverseVideo, true, 'reverse video'],
  [MODE.origin, true, 'origin mode'],
  [MODE.blinkingCursor, true, 'a blinking cursor'],
  [MODE.reverseWrap, true, 'reverse wrapping'],
  [MODE.sideMargins, true, 'left and right margins'],
  [MODE.synchronizedUpdate, true, 'an open synchronized update'],
];

/** What the user's shell would inherit, each with the escape code that resets it. Line settings count only after an exit, since a shell resets them when a job stops. */
export function leftBehind(session: SessionReader): string[] {
  const { engine, link } = session;
  const { modes, drawing, switches, showsProgress, surelySetEncoding } = engine.state;
  const { cursor } = engine.status;
  const colors = engine.replies.colors.changed;
  const { words } = makeStyle({ ...engine.pen, link: null });
  const faults: [unknown, string][] = [
    [modes.alternateScreen, 'the alternate screen (\\x1b[?1049l)'],
    [!cursor.visible, 'a hidden cursor (\\x1b[?25h)'],
    [modes.mouse, 'mouse reporting (\\x1b[?1000l)'],
    [!modes.mouse && surelySetEncoding, `the mouse encoding "${modes.mouseEncoding}" (\\x1b[?${surelySetEncoding}l)`],
    [modes.alternateScroll, 'arrow keys for the wheel (\\x1b[?1007l)'],
    [modes.themeReports, 'reports of the theme (\\x1b[?2031l)'],
    [modes.resizeReports, 'reports of the size (\\x1b[?2048l)'],
    [!modes.autoRepeat, 'keys that do not repeat (\\x1b[?8h)'],
    [modes.newline, 'a line feed after each Enter (\\x1b[20l)'],
    [modes.backspaceIsCtrlH, 'Ctrl+H for Backspace (\\x1b[?67l)'],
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
    ...OTHER_MODES.map(([mode, isOn, text]): [boolean, string] => [
      switches.isOn(mode) === isOn,
      `${text} (\\x1b[${mode}${isOn ? 'l' : 'h'})`,
    ]),
    [colors.foreground, 'another text colour (\\x1b]110\\x07)'],
    [colors.background, 'another background (\\x1b]111\\x07)'],
    [colors.cursor, 'another cursor colour (\\x1b]112\\x07)'],
    [colors.palette, 'another palette (\\x1b]104\\x07)'],
    [showsProgress, 'a progress bar (\\x1b]9;4;0\\x07)'],
    [link.isCarrying, 'a query whose answer was still on its way, and would be typed into the shell'],
    [engine.pen.link !== null, 'an open link (\\x1b]8;;\\x07)'],
    [words, `the open style "${words}" (\\x1b[0m)`],
  ];
  const modesLeft = faults.filter(([isLeft]) => isLeft).map(([, text]) => text);
  const settings = session.io.settingsAtExit;
  const settingsLeft = settings && 'words' in settings ? faultsIn(settings.words) : [];
  return [...modesLeft, ...settingsLeft].map((text) => `  ${text}`);
}

/** Why the state that the program left is unknown, if it is. */
export function whyUnknown(session: SessionReader): string | undefined {
  // Until it exits or stops, a program may still change or restore the terminal.
  const isAway = session.exitBeforeClose !== undefined || session.process?.isStopped === true;
  if (!isAway) return 'The program has not exited. Make it quit or stop first.';
  const settings = session.io.settingsAtExit;
  return settings && 'problem' in settings
    ? `The terminal's settings cannot be read with stty: ${settings.problem}`
    : undefined;
}
