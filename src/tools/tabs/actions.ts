// What each request does to the tabs. The arguments may come from another process, and the library checks them.
import { type Action, isMouseAction } from '../../emulator/input/action.js';
import { DEFAULT_TIMEOUT_MS, WAIT_RULES } from '../../session/state/options.js';
import { screenOf } from '../../session/subjects/subject.js';
import { waitFor } from '../../session/waiting/screen-waits.js';
import type { Warn } from '../../support/problem.js';
import { assertDuration, checkOptions, invalid, show } from '../../support/validate.js';
import { perform } from '../../terminal/perform.js';
import { MOST_OUTPUT_ROWS } from '../../terminal/shell-marks.js';
import { Shell } from '../../terminal/shell.js';
import type { Terminal } from '../../terminal/terminal.js';
import { actionStep } from '../record/steps.js';
import { checkTab } from './check-tab.js';
import { closeAllTabs, closeTab } from './ending.js';
import { exportTab } from './export-tab.js';
import type { ActionName, ActionRequest, ActionResult, ArgumentsOf, Waiting } from './messages.js';
import { openTab } from './open-tab.js';
import { patternOf } from './pattern.js';
import { fetchTab, snapshotTab } from './read-tab.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

export interface ActionContext {
  readonly tabs: Tabs;
  readonly warn: Warn;
  /** Aborts when the caller has gone. */
  readonly signal: AbortSignal;
}

type Handler<Name extends ActionName> = (
  request: ArgumentsOf<Name>,
  context: ActionContext,
) => Promise<ActionResult<Name>>;

/** How far back `wait` looks. Even when it directly follows a key, its own process must start first. */
const LOOK_BACK_MS = 2000;
/** What an exported test allows a command that had no timeout. */
const RUN_TIMEOUT_MS = 60_000;

function onTab<Arguments extends { readonly tab: string }, Result>(
  act: (tab: Tab, request: Arguments, warn: Warn) => Promise<Result>,
): (request: Arguments, context: ActionContext) => Promise<Result> {
  return async (request, { tabs, warn }) => act(await tabs.get(request.tab), request, warn);
}

async function warnUnlessMouseIsOn({ mouse }: Terminal, warn: Warn): Promise<void> {
  if (!(await mouse.isReported())) {
    warn('The program has not asked for mouse events, and may take this one for typed text.');
  }
}

function play({ terminal, journal }: Tab, action: Action): Promise<void> {
  return journal.play(
    () => perform(terminal, action),
    () => actionStep(action),
  );
}

const exec: Handler<'exec'> = async (request, { tabs, warn, signal }) => {
  const { tab } = await tabs.ensure(request, ({ terminal }) => !terminal.isAlive && terminal instanceof Shell);
  const { terminal, journal } = tab;
  const { line, timeout = Infinity } = request;
  const submitted = { kind: 'submit', line } as const;
  if (!request.wait) {
    await journal.play(
      () => terminal.submit(line),
      () => submitted,
    );
    return {};
  }
  if (!(terminal instanceof Shell)) {
    const advice = 'Open a tab without a command, or leave --wait out and use the command wait.';
    throw invalid(`--wait needs one of ttysnap's own shells, but this tab runs ${terminal.session.name}. ${advice}`);
  }
  assertDuration(timeout, '--timeout');
  const ran = { kind: 'run', line, timeout: request.timeout ?? RUN_TIMEOUT_MS } as const;
  const { output, exitCode, isCut } = await journal.play(
    () => terminal.execute(line, timeout, signal),
    (result) => (result.lastWait ? submitted : { ...ran, exitCode: result.exitCode }),
  );
  if (isCut) warn(`Only the last ${MOST_OUTPUT_ROWS} rows of the output were kept. Send it to a file to get it all.`);
  return { output, exitCode };
};

async function waitOnTab({ terminal, journal }: Tab, request: Waiting): Promise<ActionResult<'wait'>> {
  const { text, regex, gone, transcript, timeout } = request;
  const marker = regex ? patternOf(text) : text;
  const options = checkOptions({ timeout: timeout ?? DEFAULT_TIMEOUT_MS }, WAIT_RULES, 'wait');
  if (gone && transcript) throw invalid('--gone cannot go with --transcript.');
  const subject = transcript ? terminal.transcript.source : screenOf(terminal.session);
  const screen = await (gone ? terminal.waitForGone(marker, options) : waitFor(subject, marker, options, LOOK_BACK_MS));
  journal.add({ kind: 'wait', marker, isForGone: gone, isOfTranscript: transcript, timeout });
  return { match: screen.find(marker) ?? null };
}

/** The runtime handles `attach` itself, since that concerns its connections. */
const ACTIONS: { readonly [Name in ActionName]?: Handler<Name> } = {
  open: (request, { tabs, warn }) => openTab(tabs, request, warn),
  exec,
  perform: onTab(async (tab, { input }, warn) => {
    if (isMouseAction(input)) await warnUnlessMouseIsOn(tab.terminal, warn);
    await play(tab, input);
  }),
  resize: onTab((tab, { cols = tab.terminal.cols, rows = tab.terminal.rows }) =>
    play(tab, { call: 'resize', args: [cols, rows] }),
  ),
  advance: onTab(async ({ terminal, journal }, { ms }) => {
    if (!journal.hasClock) throw invalid('advance needs a tab that was opened with --clock.');
    await terminal.clock.advance(ms);
    journal.add({ kind: 'advance', ms });
  }),
  'click-text': onTab(async ({ terminal, journal }, { text, options }, warn) => {
    await warnUnlessMouseIsOn(terminal, warn);
    await journal.play(
      () => terminal.getByText(text).click({ ...options, timeout: DEFAULT_TIMEOUT_MS }),
      () => ({ kind: 'click', text, options }),
    );
  }),
  snapshot: onTab(snapshotTab),
  check: onTab(checkTab),
  fetch: onTab(fetchTab),
  wait: onTab(waitOnTab),
  export: onTab<ArgumentsOf<'export'>, ActionResult<'export'>>(exportTab),
  list: async (_, { tabs }) => ({ tabs: tabs.list().map((tab) => tab.describe()) }),
  close: async ({ tab, expectExit }, { tabs, warn }) => closeTab(tabs, await tabs.get(tab), expectExit, warn),
  stop: async (_, { tabs, warn }) => ({ closed: await closeAllTabs(tabs, warn) }),
};

export async function runAction<Name extends ActionName>(
  request: ActionRequest<Name>,
  context: ActionContext,
): Promise<ActionResult<Name>> {
  const action: Handler<Name> | undefined = Object.hasOwn(ACTIONS, request.action)
    ? ACTIONS[request.action]
    : undefined;
  if (!action) throw invalid(`There is no action ${show(request.action)}.`);
  const result = (await action(request, context)) ?? {};
  if (!request.thenSnapshot || !('tab' in request)) return result;
  const tab = await context.tabs.get(request.tab);
  return { ...result, ...(await snapshotTab(tab, { tab: tab.name, isGolden: true }, context.warn)) };
}
