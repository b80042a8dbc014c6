// What the runtime does for each request. The arguments come from another process, and the library checks them.
import { isMouseAction } from '../../emulator/input/action.js';
import { runsOf } from '../../screen/cells/grid.js';
import { lookOf } from '../../screen/cells/look.js';
import type { RenderOptions, Screen } from '../../screen/screen.js';
import { DEFAULT_TIMEOUT_MS, WAIT_RULES } from '../../session/state/options.js';
import { screenOf } from '../../session/subjects/subject.js';
import { waitFor } from '../../session/waiting/screen-waits.js';
import { wait } from '../../session/waiting/wait.js';
import { TtysnapError } from '../../support/errors.js';
import type { Warn } from '../../support/problem.js';
import { count } from '../../support/text.js';
import { assertDuration, checkOptions, invalid, oneOf, show } from '../../support/validate.js';
import { perform } from '../../terminal/perform.js';
import { MOST_OUTPUT_ROWS } from '../../terminal/shell-marks.js';
import { Shell } from '../../terminal/shell.js';
import type { Terminal } from '../../terminal/terminal.js';
import { checkTab } from './check-tab.js';
import {
  type ActionName,
  type ActionRequest,
  type ActionResult,
  type ArgumentsOf,
  type Reading,
  SNAPSHOT_FORMATS,
  type SnapshotFormat,
} from './messages.js';
import { patternOf } from './pattern.js';
import type { Tabs } from './tabs.js';

export interface ActionContext {
  readonly tabs: Tabs;
  readonly warn: Warn;
  /** Aborts when the client disconnects. */
  readonly signal: AbortSignal;
}

/** The runtime handles `attach` and `stop` itself, since they concern its connections. */
type TabActionName = Exclude<ActionName, 'attach' | 'stop'>;
type Handler<Name extends ActionName> = (
  request: ArgumentsOf<Name>,
  context: ActionContext,
) => Promise<ActionResult<Name>>;

/** How long a read waits for a screen that does not settle. */
const SETTLE_TIMEOUT_MS = 2000;
/** How far back `wait` looks. Even when it directly follows a key, its own process must start first. */
const LOOK_BACK_MS = 2000;

const FORMATS: Record<SnapshotFormat, (screen: Screen, options: RenderOptions) => string | object> = {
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

type TerminalAction<Arguments, Result> = (terminal: Terminal, request: Arguments, warn: Warn) => Promise<Result>;

function onTerminal<Arguments extends { readonly tab: string }, Result>(
  act: TerminalAction<Arguments, Result>,
): (request: Arguments, context: ActionContext) => Promise<Result> {
  return async (request: Arguments, { tabs, warn }: ActionContext): Promise<Result> => {
    const { terminal } = await tabs.get(request.tab);
    return act(terminal, request, warn);
  };
}

async function warnUnlessMouseIsOn({ mouse }: Terminal, warn: Warn): Promise<void> {
  if (!(await mouse.isReported())) {
    warn('The program has not asked for mouse events, and may take this one for typed text.');
  }
}

async function settled(
  terminal: Terminal,
  { waitStable: settle, transcript }: Reading & { readonly transcript?: boolean | undefined },
  warn: Warn,
): Promise<Screen> {
  if (settle !== undefined) assertDuration(settle, '--wait-stable');
  const goal = settle === undefined ? 'settled' : 'settledWindow';
  const timeout = SETTLE_TIMEOUT_MS + 3 * (settle ?? 0);
  const subject = transcript ? terminal.transcript.source : screenOf(terminal.session);
  const { ended, value: screen } = await wait(subject, { goal, settle, timeout, test: () => true });
  if (ended !== 'met') {
    warn(terminal.session.hasPainted ? 'The screen is still changing.' : 'The program has painted nothing yet.');
  }
  const loss = screen.state.losses?.text;
  if (loss) throw new TtysnapError('OUT_OF_RANGE', `${loss.split('. ')[0]}. ttysnap fetch prints what is left.`);
  return screen;
}

const TIME_FLAGS = [
  ['fastForward', '--fast-forward'],
  ['clock', '--clock'],
  ['seed', '--seed'],
] as const;

const ACTIONS: { readonly [Name in TabActionName]: Handler<Name> } = {
  async open(request, { tabs, warn }) {
    const { tab, created } = await tabs.ensure(request, ({ terminal }) => !terminal.isAlive);
    const { terminal } = tab;
    const { cols = terminal.cols, rows = terminal.rows, command = [] } = request;
    if (command.length > 0 && String(command) !== String([terminal.command, ...terminal.args])) {
      warn(`The tab was already running ${terminal.session.name}, and still is. To replace it, close it first.`);
    }
    for (const [name, flag] of TIME_FLAGS) {
      const isOther = request[name] !== undefined && request[name] !== terminal.session.options[name];
      if (isOther) throw invalid(`The tab is already running without this ${flag}. Close it first.`);
    }
    if (cols !== terminal.cols || rows !== terminal.rows) await terminal.resize(cols, rows);
    return { ...tab.describe(), created };
  },
  async exec(request, { tabs, warn, signal }) {
    const { tab } = await tabs.ensure(request, ({ terminal }) => !terminal.isAlive && terminal instanceof Shell);
    const { terminal } = tab;
    const { line, timeout = Infinity } = request;
    if (!request.wait) {
      await terminal.submit(line);
      return {};
    }
    if (!(terminal instanceof Shell)) {
      const advice = 'Open a tab without a command, or leave --wait out and use ttysnap wait.';
      throw invalid(`--wait needs one of ttysnap's own shells, but this tab runs ${terminal.session.name}. ${advice}`);
    }
    assertDuration(timeout, '--timeout');
    const { output, exitCode, isCut } = await terminal.execute(line, timeout, signal);
    if (isCut) warn(`Only the last ${MOST_OUTPUT_ROWS} rows of the output were kept. Send it to a file to get it all.`);
    return { output, exitCode };
  },
  perform: onTerminal(async (terminal, { input }, warn) => {
    if (isMouseAction(input)) await warnUnlessMouseIsOn(terminal, warn);
    await perform(terminal, input);
  }),
  resize: onTerminal((terminal, { cols = terminal.cols, rows = terminal.rows }) => terminal.resize(cols, rows)),
  advance: onTerminal(async (terminal, { ms }) => {
    if (terminal.session.options.clock === undefined) {
      throw invalid('advance needs a tab that was opened with --clock.');
    }
    await terminal.clock.advance(ms);
  }),
  'click-text': onTerminal(async (terminal, { text, options }, warn) => {
    await warnUnlessMouseIsOn(terminal, warn);
    await terminal.getByText(text).click({ ...options, timeout: DEFAULT_TIMEOUT_MS });
  }),
  snapshot: onTerminal(async (terminal, request, warn) => {
    oneOf(...SNAPSHOT_FORMATS)(request.format, '--format');
    const screen = await settled(terminal, request, warn);
    return { screen: FORMATS[request.format](screen, { theme: request.theme }), exit: terminal.exit ?? null };
  }),
  check: onTerminal(checkTab),
  async fetch(request, { tabs, warn }) {
    const tab = await tabs.get(request.tab);
    await settled(tab.terminal, request, warn);
    const { droppedRows } = tab.terminal.session.engine;
    if (droppedRows > 0) warn(`The scrollback is full, and has let go of ${count(droppedRows, 'row')}.`);
    return { ...tab.retained(), exit: tab.terminal.exit ?? null };
  },
  wait: onTerminal(async (terminal, { text, regex, gone, transcript, timeout = DEFAULT_TIMEOUT_MS }) => {
    const marker = regex ? patternOf(text) : text;
    const options = checkOptions({ timeout }, WAIT_RULES, 'wait');
    if (gone && transcript) throw invalid('--gone cannot go with --transcript.');
    const subject = transcript ? terminal.transcript.source : screenOf(terminal.session);
    const screen = await (gone
      ? terminal.waitForGone(marker, options)
      : waitFor(subject, marker, options, LOOK_BACK_MS));
    return { match: screen.find(marker) ?? null };
  }),
  list: async (_, { tabs }) => ({ tabs: tabs.list().map((tab) => tab.describe()) }),
  close: (request, { tabs }) => tabs.close(request.tab),
};

export function runAction<Name extends TabActionName>(
  request: ActionRequest<Name>,
  context: ActionContext,
): Promise<ActionResult<Name>> {
  if (!Object.hasOwn(ACTIONS, request.action)) throw invalid(`There is no action ${show(request.action)}.`);
  const action: Handler<Name> = ACTIONS[request.action];
  return action(request, context);
}
