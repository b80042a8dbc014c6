// Reads the settled screen of a tab.
import { runsOf } from '../../screen/cells/grid.js';
import { lookOf } from '../../screen/cells/look.js';
import { notesOn } from '../../screen/render/notes.js';
import type { RenderOptions, Screen } from '../../screen/screen.js';
import { screenOf } from '../../session/subjects/subject.js';
import { wait } from '../../session/waiting/wait.js';
import { TtysnapError } from '../../support/errors.js';
import { describeExit } from '../../support/exit-status.js';
import type { Warn } from '../../support/problem.js';
import { count } from '../../support/text.js';
import { assertDuration, oneOf } from '../../support/validate.js';
import { masksFor } from '../record/motion.js';
import type { GoldenStep } from '../record/steps.js';
import {
  type ActionResult,
  type ArgumentsOf,
  type Reading,
  SNAPSHOT_FORMATS,
  type SnapshotFormat,
} from './messages.js';
import type { Tab } from './tab.js';
import { resolveTheme } from '../../screen/render/theme.js';

/** How long a read waits for a screen that does not settle. */
const SETTLE_TIMEOUT_MS = 2000;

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

async function settled(
  { terminal, journal }: Tab,
  { waitStable: settle, transcript, isGolden }: Reading & Partial<ArgumentsOf<'snapshot'>>,
  warn: Warn,
): Promise<Screen> {
  if (settle !== undefined) assertDuration(settle, '--wait-stable');
  const { session } = terminal;
  const goal = settle === undefined ? 'settled' : 'settledWindow';
  const timeout = SETTLE_TIMEOUT_MS + 3 * (settle ?? 0);
  const subject = transcript ? terminal.transcript.source : screenOf(session);
  const { ended, value: screen, moving } = await wait(subject, { goal, settle, timeout, test: () => true });
  if (ended !== 'met') {
    warn(session.hasPainted ? 'The screen is still changing.' : 'The program has painted nothing yet.');
  }
  const loss = screen.state.losses?.text;
  if (loss) throw new TtysnapError('OUT_OF_RANGE', `${loss.split('. ')[0]}. ttysnap fetch prints what is left.`);
  const masks = transcript || moving.length === 0 ? [] : masksFor(moving, screen);
  const golden: GoldenStep = { kind: 'golden', screen, moving: masks };
  journal.addReading(
    { kind: 'settle', settle },
    isGolden && (session.hasPainted || session.isOver) ? golden : undefined,
  );
  return screen;
}

export async function snapshotTab(
  tab: Tab,
  request: ArgumentsOf<'snapshot'>,
  warn: Warn,
): Promise<ActionResult<'snapshot'>> {
  const { format, theme } = request;
  if (format !== undefined) oneOf(...SNAPSHOT_FORMATS)(format, '--format');
  const screen = await settled(tab, request, warn);
  const { exit = null } = tab.terminal;
  if (format !== undefined) return { screen: FORMATS[format](screen, { theme }), exit };
  const ofLook = request.transcript ? [] : notesOn(screen.grid, theme ? resolveTheme(theme) : screen.state.theme);
  const notes = exit ? [...ofLook, `The program ${describeExit(exit)}.`] : ofLook;
  return { screen: screen.text(), notes, exit };
}

export async function fetchTab(tab: Tab, request: Reading, warn: Warn): Promise<ActionResult<'fetch'>> {
  await settled(tab, request, warn);
  const { droppedRows } = tab.terminal.session.engine;
  if (droppedRows > 0) warn(`The scrollback is full, and has let go of ${count(droppedRows, 'row')}.`);
  return { ...tab.retained(), exit: tab.terminal.exit ?? null };
}
