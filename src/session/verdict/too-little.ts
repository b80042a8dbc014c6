// ttysnap refuses a golden that would miss some of what the program showed. This file detects those cases.
import { type Content, rowsOf } from '../../screen/cells/content.js';
import type { Grid } from '../../screen/cells/grid.js';
import { isBlankRow } from '../../screen/cells/look.js';
import { type Region, resolveRegion } from '../../screen/cells/region.js';
import type { Screen } from '../../screen/screen.js';
import { count } from '../../support/text.js';
import type { SessionReader } from '../session.js';
import type { Subject } from '../subjects/subject.js';

/** How the user would write each remedy. */
export interface Remedies {
  readonly transcript: string;
  readonly moreRows: (rows: number) => string;
  readonly runningScreen: string;
  readonly waitFirst: string;
  /** Optional, because the command line has no equivalent for these two. */
  readonly screenAlone?: string;
  readonly emptyTranscript?: string;
}

export interface GoldenUse {
  /** A stored golden that passes is refused in fewer cases than a new one, so that it keeps passing. */
  readonly isNew: boolean;
  readonly region?: Region | undefined;
  readonly remedies?: Remedies | undefined;
}

function remediesInTest({ ending, process }: SessionReader): Remedies {
  const name = ending.wasAwaited ? 'run' : 'term';
  const waitForExit = process ? `, or write this first: await ${name}.waitForExit();` : '.';
  return {
    transcript: `write: await expect(${name}.transcript).toMatchScreenSnapshot();`,
    moreRows: (rows) => `start it with the option rows: ${rows}`,
    runningScreen: 'start it with spawnTerminal, and write while it runs: await expect(term).toMatchScreenSnapshot();',
    waitFirst: `pass { after: 'some of its text' }${waitForExit}`,
    screenAlone: `write: expect(${name}.screen()).toMatchScreenSnapshot();`,
    emptyTranscript: "write: expect(transcript.text()).toBe('');",
  };
}

const offer = (purpose: string, remedy: string | undefined): string[] => (remedy ? [`${purpose}, ${remedy}`] : []);

function explainScrolledOff({ engine }: SessionReader, grid: Grid, remedies: Remedies): string[] | undefined {
  if (grid.isAlternate || engine.scrolledRows === 0) return undefined;
  const { scrollbackRows, lostRows } = engine.status;
  if (lostRows === 0 && engine.scrollback().every(isBlankRow)) return undefined;
  const scrolledRows = scrollbackRows + lostRows;
  return [
    `The golden would lack the ${count(scrolledRows, 'row')} that scrolled off above the screen.`,
    ...offer('For all lines', remedies.transcript),
    ...offer('For a screen that holds them', remedies.moreRows(grid.rows.length + scrolledRows)),
    ...offer('For the last screen alone', remedies.screenAlone),
  ];
}

function explainBlank({ session, name }: Subject, content: Content, remedies: Remedies): string[] | undefined {
  const isAlternate = content.kind === 'screen' && content.isAlternate;
  const because = (cause: string): string => `The golden would be blank, since ${cause}.`;
  const ifMeant = offer(
    'If it is meant to be blank',
    content.kind === 'screen' ? remedies.screenAlone : remedies.emptyTranscript,
  );
  if (name === 'terminal' && session.hasPipedOutput && !isAlternate) {
    return [because('the output went to a pipe'), ...offer('For all lines', remedies.transcript), ...ifMeant];
  }
  const isPipe = name === 'stdout' || name === 'stderr';
  if (session.engine.hasUsedAlternateScreen && !isPipe && !isAlternate) {
    const cause = because('the program painted on the alternate screen, of which nothing is kept');
    return [cause, ...offer('For what it showed there', remedies.runningScreen), ...ifMeant];
  }
  const isYetToCome = content.kind === 'screen' ? session.isFirstPaintPending : content.ending === 'running';
  if (!isYetToCome) return undefined;
  return [because('the output has not come yet'), ...offer('To wait for it', remedies.waitFirst), ...ifMeant];
}

function explainPiped(remedies: Remedies): string[] {
  return [
    'The golden would lack what the command wrote to a pipe.',
    ...offer('For all lines', remedies.transcript),
    ...offer('For the screen alone', remedies.screenAlone),
  ];
}

/** Why a golden of this reading of a subject would miss what the program showed, if it would. */
export function explainTooLittle(subject: Subject, { content }: Screen, use: GoldenUse): string[] | undefined {
  const { session } = subject;
  const { region = {}, remedies = remediesInTest(session) } = use;
  const blank = rowsOf(content).every(isBlankRow) ? explainBlank(subject, content, remedies) : undefined;
  if (blank || content.kind === 'transcript') return blank;
  // A program that ended without any input counts as a command, however it was started.
  const isNewOfCommand = use.isNew && session.lastKey.isStart && session.exitBeforeClose !== undefined;
  if (isNewOfCommand && session.hasPipedOutput) return explainPiped(remedies);
  // If the region leaves out the top of the screen, the rows that scrolled off do not matter.
  const hasTop = resolveRegion(content, region).row === 0;
  return hasTop && (session.ending.wasAwaited || isNewOfCommand)
    ? explainScrolledOff(session, content, remedies)
    : undefined;
}
