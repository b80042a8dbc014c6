// What a program must do when its shell or its window takes the terminal away.
import { isBlankRow } from '../../screen/cells/look.js';
import type { Session } from '../../session/session.js';
import { leftBehind } from '../../session/verdict/restoration.js';
import { resolvesWithin } from '../../support/clock.js';
import type { Fault } from './finding.js';
import type { Inspector } from './inspector.js';
import { type Patience, rest } from './patience.js';

/** After `fg`, a screen counts as back with this share of its rows. A clock or a graph may have moved on. */
const LEAST_SHARE_OF_ROWS = 0.5;

/** What a program has set up, as far as a user would miss it. */
interface SetUp {
  readonly writtenRows: number;
  readonly parts: ReadonlySet<string>;
}

function setUpOf({ engine, io }: Session): SetUp {
  const { grid, modes } = engine.screen();
  const settings = io.readSettings();
  const parts = {
    'the alternate screen': modes.alternateScreen,
    'mouse reporting': modes.mouse,
    'input without Enter (stty -icanon)': settings && 'words' in settings && settings.words.has('-icanon'),
  };
  return {
    writtenRows: grid.rows.filter((row) => !isBlankRow(row)).length,
    parts: new Set(Object.entries(parts).flatMap(([name, isOn]) => (isOn ? [name] : []))),
  };
}

function missingSince(before: SetUp, session: Session): string[] {
  const after = setUpOf(session);
  const lacksText = after.writtenRows < before.writtenRows * LEAST_SHARE_OF_ROWS;
  const parts = [...before.parts].filter((part) => !after.parts.has(part));
  return [...(lacksText ? ['its text: most of the screen is blank'] : []), ...parts].map((text) => `  ${text}`);
}

function crashAt(inspector: Inspector, circumstance: string): Fault | undefined {
  const exit = inspector.exit();
  return exit.isClean ? undefined : { ...exit.asFault(circumstance), check: 'suspend' };
}

/** Presses Ctrl+Z, and then does what `fg` does. A program that does not stop has no fault. */
export async function suspend(inspector: Inspector, { settleMs, stallMs }: Patience): Promise<Fault | undefined> {
  const { session, terminal } = inspector;
  await rest(session, settleMs);
  const before = setUpOf(session);
  await inspector.perform({ call: 'press', args: ['Ctrl+Z'] });
  await rest(session, settleMs);
  if (session.isOver) return crashAt(inspector, 'at Ctrl+Z');
  if (!session.process?.isStopped) return undefined;
  const left = leftBehind(session);
  if (left.length > 0) {
    const details = ['It left behind:', ...left];
    return { check: 'suspend', headline: 'does not restore the terminal when it stops', details };
  }

  await terminal.signal('SIGCONT');
  await session.pace.findStall(stallMs);
  await rest(session, settleMs);
  if (session.isOver) return { ...inspector.exit().asFault('after fg'), check: 'suspend' };
  // A program that paints on a timer may take that long.
  if (missingSince(before, session).length > 0) await rest(session, stallMs);
  const missing = missingSince(before, session);
  if (missing.length === 0) return undefined;
  return { check: 'suspend', headline: 'does not come back after fg', details: ['It lacks:', ...missing] };
}

/** Closes the window. The program may end in any way. */
export async function loseTerminal({ session }: Inspector, { stallMs }: Patience): Promise<Fault | undefined> {
  session.process?.loseTerminal();
  if (await resolvesWithin(session.exited, Math.min(stallMs, session.testTimeLeftMs))) return undefined;
  return session.io.isRunning ? { check: 'hangUp', headline: 'runs on when its terminal is gone' } : undefined;
}
