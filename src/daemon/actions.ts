// What the runtime does for each request. The arguments come from another process, and the library checks them.
import type { ThemeOption } from '../render/theme.js';
import { runsOf } from '../grid/grid.js';
import { lookOf } from '../grid/look.js';
import type { Screen } from '../screen/screen.js';
import { messageOf } from '../support/errors.js';
import { count } from '../support/text.js';
import { checkOptions, invalid, assertDuration, assertString, listOf, oneOf } from '../support/validate.js';
import type { MouseOptions, WheelOptions } from '../terminal/mouse.js';
import { WAIT_RULES } from '../session/options.js';
import { MOST_OUTPUT_ROWS } from '../terminal/shell-marks.js';
import { Shell } from '../terminal/shell.js';
import type { Terminal } from '../terminal/terminal.js';
import { DEFAULT_TIMEOUT_MS, wait } from '../waiting/wait.js';
import type { Request } from './protocol.js';
import type { Tabs } from './tabs.js';

type Result = Record<string, unknown> | void;
type Warn = (message: string) => void;
/** `signal` aborts when the client has gone. */
type Action = (tabs: Tabs, request: Request, warn: Warn, signal: AbortSignal) => Promise<Result>;

/** How long a read waits for a screen that does not settle. */
const PATIENCE = 2000;

const FORMATS: Record<string, (screen: Screen, options: { theme?: ThemeOption }) => unknown> = {
  text: (screen) => screen.text(),
  golden: (screen) => screen.toString(),
  ansi: (screen, options) => screen.toAnsi(options),
  html: (screen, options) => screen.toHtml(options),
  svg: (screen, options) => screen.toSvg(options),
  json: ({ cols, rows, cursor, title, modes, grid }) => ({
    cols,
    rows,
    cursor,
    title,
    modes,
    lines: grid.rows.map((row) => row.text),
    styles: grid.rows.flatMap((cells, row) =>
      runsOf(lookOf(cells)).flatMap(({ col, width, text, style }) =>
        style.words ? [{ row, col, width, text, style: style.words }] : [],
      ),
    ),
  }),
};

const onTerminal =
  (act: (terminal: Terminal, request: Request, warn: Warn) => Promise<Result>): Action =>
  async (tabs, request, warn) =>
    act((await tabs.get(request.tab)).terminal, request, warn);

const withMouse = (act: (terminal: Terminal, request: Request) => Promise<void>): Action =>
  onTerminal(async (terminal, request, warn) => {
    const wasOn = await terminal.mouse.isReported();
    await act(terminal, request);
    if (!wasOn) warn('The program has not asked for mouse events, and may take this one for typed text.');
  });

async function settled(terminal: Terminal, { waitStable }: Request, warn: Warn): Promise<Screen> {
  if (waitStable !== undefined) assertDuration(waitStable, '--wait-stable');
  const settle = waitStable as number | undefined;
  const goal = { settle, isPatient: settle !== undefined, timeout: PATIENCE + 3 * (settle ?? 0) };
  const { ended, value: screen } = await wait(terminal.session, { ...goal, until: 'settled-match', test: () => true });
  if (ended !== 'met')
    warn(terminal.session.hasPainted ? 'The screen is still changing.' : 'The program has painted nothing yet.');
  return screen;
}

function patternOf(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw invalid(messageOf(error));
  }
}

export const ACTIONS: Record<string, Action> = {
  async open(tabs, request, warn) {
    const { tab, created } = await tabs.ensure(request, ({ terminal }) => !terminal.isAlive);
    const { terminal } = tab;
    const {
      cols = terminal.cols,
      rows = terminal.rows,
      command = [],
    } = request as Partial<{ cols: number; rows: number; command: string[] }>;
    if (command.length > 0 && String(command) !== String([terminal.command, ...terminal.args])) {
      warn(`The tab was already running ${terminal.session.name}, and still is. To replace it, close it first.`);
    }
    if (cols !== terminal.cols || rows !== terminal.rows) await terminal.resize(cols, rows);
    return { ...tab.describe(), created };
  },
  async exec(tabs, request, warn, signal) {
    const { terminal } = (await tabs.ensure(request, (tab) => !tab.terminal.isAlive && tab.terminal instanceof Shell))
      .tab;
    const { line, timeout = Infinity } = request as Request & { line: string; timeout?: number };
    if (!request.wait) return terminal.submit(line);
    if (!(terminal instanceof Shell)) {
      const advice = 'Open a tab without a command, or leave --wait out and use ttysnap wait.';
      throw invalid(`--wait needs one of ttysnap's own shells, but this tab runs ${terminal.session.name}. ${advice}`);
    }
    assertDuration(timeout, '--timeout');
    const { output, exitCode, isCut } = await terminal.execute(line, timeout, signal);
    if (isCut) warn(`Only the last ${MOST_OUTPUT_ROWS} rows of the output were kept. Send it to a file to get it all.`);
    return { output, exitCode };
  },
  type: onTerminal((terminal, { text }) => terminal.type(text as string)),
  paste: onTerminal((terminal, { text }) => terminal.paste(text as string)),
  press: onTerminal(
    (terminal, { keys }) => (listOf(assertString)(keys, 'The keys'), terminal.press(...(keys as string[]))),
  ),
  resize: onTerminal((terminal, { cols = terminal.cols, rows = terminal.rows }) =>
    terminal.resize(cols as number, rows as number),
  ),
  click: withMouse((terminal, { text, at }) =>
    text === undefined
      ? terminal.mouse.click(at as MouseOptions)
      : terminal.getByText(text as string).click({ ...(at as object), timeout: DEFAULT_TIMEOUT_MS }),
  ),
  'mouse-down': withMouse((terminal, { at }) => terminal.mouse.down(at as MouseOptions)),
  'mouse-up': withMouse((terminal, { at }) => terminal.mouse.up(at as MouseOptions)),
  'mouse-move': withMouse((terminal, { at }) => terminal.mouse.move(at as MouseOptions)),
  drag: withMouse((terminal, { at, to }) => terminal.mouse.drag(at as MouseOptions, to as MouseOptions)),
  wheel: withMouse((terminal, { at }) => terminal.mouse.wheel(at as WheelOptions)),
  snapshot: onTerminal(async (terminal, request, warn) => {
    oneOf(...Object.keys(FORMATS))(request.format, '--format');
    const screen = await settled(terminal, request, warn);
    return {
      screen: FORMATS[request.format as string]!(screen, { theme: request.theme as ThemeOption }),
      exit: terminal.exit ?? null,
    };
  }),
  async fetch(tabs, request, warn) {
    const tab = await tabs.get(request.tab);
    await settled(tab.terminal, request, warn);
    const { droppedRows: dropped } = tab.terminal.session.engine;
    if (dropped > 0) warn(`The scrollback is full, and has let go of ${count(dropped, 'row')}.`);
    return { ...tab.retained(), exit: tab.terminal.exit ?? null };
  },
  wait: onTerminal(async (terminal, { text, regex, gone, timeout = DEFAULT_TIMEOUT_MS }) => {
    const marker = regex ? patternOf(text as string) : (text as string);
    const options = checkOptions({ timeout: timeout as number }, WAIT_RULES, 'wait');
    const screen = await (gone ? terminal.waitForGone(marker, options) : terminal.waitFor(marker, options));
    return { match: screen.find(marker) ?? null };
  }),
  list: async (tabs) => ({ tabs: tabs.list().map((tab) => tab.describe()) }),
  close: (tabs, request) => tabs.close(request.tab),
};
