import type { SnapshotOptions } from '../src/goldens/expect-golden.js';
import type { ScreenAssertions } from '../src/goldens/trial.js';
import type { Cursor } from '../src/screen/cells/grid.js';
import type { StyleQuery } from '../src/screen/cells/style.js';
import type { ModeName } from '../src/screen/modes.js';
import type { Marker } from '../src/screen/search/marker.js';
import type { MarkerWaitOptions, WaitOptions } from '../src/session/state/options.js';
import type { ExitStatus } from '../src/support/exit-status.js';
import type { ExpectedScreen, ScreenCompareOptions } from './to-match-screen.js';

/** `void` for a Screen, which is checked synchronously, and a promise for anything live. */
export type MatcherResult<Received> = 0 extends 1 & Received
  ? Promise<void>
  : Received extends { codePoints(): unknown }
    ? void
    : Promise<void>;

/**
 * The return type of a matcher that takes a Screen or a live subject. `result` may depend on `assertion`, the type that
 * `expect()` returned.
 */
export interface ResultRule<Result = unknown> {
  readonly assertion: unknown;
  readonly result: Result;
}

type ResultOf<Rule extends ResultRule, Assertion> = (Rule & { readonly assertion: Assertion })['result'];

/** The matchers of ttysnap, for declaring them on another `expect`. */
export interface TtysnapMatchers extends MatchersGiving<ResultRule<void | Promise<void>>> {}

export interface MatchersGiving<Rule extends ResultRule> {
  /**
   * The marker is on the screen. On a terminal, it retries; `.not` waits for a settled screen.
   * @example await expect(term).toContainText('Saved');
   */
  toContainText(marker: Marker, options?: MarkerWaitOptions): ResultOf<Rule, this>;
  /**
   * The marker is within one row. A negative row counts from the bottom.
   * @example await expect(term).toContainOnRow(-1, '-- INSERT --');
   */
  toContainOnRow(row: number, marker: Marker, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * The whole screen is as expected. Styles are compared when `expected` is a Screen or a golden.
   * @example await expect(term).toMatchScreen(['Building', anyLines, /^took \d+ms$/]);
   */
  toMatchScreen(expected: ExpectedScreen, options?: ScreenCompareOptions): ResultOf<Rule, this>;
  /**
   * The screen equals its golden in the runner's `.snap` file. Update it with `-u`.
   * @example await expect(term).toMatchScreenSnapshot('the menu', { after: 'Pick a task' });
   */
  toMatchScreenSnapshot(hint?: string, options?: SnapshotOptions): ResultOf<Rule, this>;
  /**
   * The screen equals its golden in the runner's `.snap` file. Update it with `-u`.
   * @example await expect(term).toMatchScreenSnapshot({ after: 'Saved', mask: masks.time });
   */
  toMatchScreenSnapshot(options: SnapshotOptions): ResultOf<Rule, this>;
  /**
   * The screen equals the golden that the runner writes into this call.
   * @example await expect(term).toMatchInlineScreenSnapshot();
   */
  toMatchInlineScreenSnapshot(golden?: string): ResultOf<Rule, this>;
  /**
   * The screen equals the golden that the runner writes into this call.
   * @example await expect(term).toMatchInlineScreenSnapshot({ region: { rows: 2 } });
   */
  toMatchInlineScreenSnapshot(options: SnapshotOptions, golden?: string): ResultOf<Rule, this>;
  /**
   * The screen equals the golden in a file of its own. The path is relative to the test file. If it ends in `.svg`,
   * the file is a picture of the screen.
   * @example await expect(term).toMatchScreenFile('goldens/menu.screen');
   */
  toMatchScreenFile(path: string, options?: SnapshotOptions): Promise<void>;
  /**
   * The callback does not throw for a settled screen. On a terminal, it is called again for each new screen.
   *
   * @example
   * await expect(term).toSatisfyScreen((shown) => {
   *   expect(shown.row(0)).toBe('Release 1.0');
   *   expect(shown.findAll('✓')).toHaveLength(3);
   * });
   */
  toSatisfyScreen(assertions: ScreenAssertions, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * All text on a settled screen has at least this contrast in the terminal's theme. The default is WCAG's 4.5.
   * @example await expect(term).toHaveContrast(4.5);
   */
  toHaveContrast(ratio?: number, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * The cursor has the given position, visibility or shape.
   * @example await expect(term).toHaveCursor({ row: 2, visible: true });
   */
  toHaveCursor(expected: Partial<Cursor>, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * The window title equals the string or matches the pattern.
   * @example await expect(term).toHaveTitle(/notes\.txt/);
   */
  toHaveTitle(title: Marker, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * The program has switched this mode on.
   * @example await expect(term).toHaveMode('alternateScreen');
   */
  toHaveMode(name: ModeName, options?: WaitOptions): ResultOf<Rule, this>;
  /**
   * The program has ended, with this code or signal if one is given.
   * @example await expect(term).toHaveExited({ code: 0 });
   */
  toHaveExited(expected?: Partial<ExitStatus>, options?: WaitOptions): Promise<void>;
  /**
   * The program has ended. The exit code or signal and the wait options can go in one object.
   * @example await expect(term).toHaveExited({ code: 0, timeout: 60_000 });
   */
  toHaveExited(expected: Partial<ExitStatus> & WaitOptions): Promise<void>;
  /**
   * The program has exited and left nothing behind, such as the alternate screen, a hidden cursor, a mode or a style.
   *
   * @example
   * await term.press('q');
   * await expect(term).toHaveRestoredTerminal();
   */
  toHaveRestoredTerminal(options?: WaitOptions): Promise<void>;
  /**
   * The locator has a match.
   * @example await expect(term.getByText('Test', { style: { inverse: true } })).toBeOnScreen();
   */
  toBeOnScreen(options?: WaitOptions): Promise<void>;
  /**
   * The locator has exactly this many matches on a settled screen.
   * @example await expect(term.getByText('PASSED')).toHaveMatchCount(3);
   */
  toHaveMatchCount(count: number, options?: WaitOptions): Promise<void>;
  /**
   * Every cell of the locator's one match has this style.
   * @example await expect(term.getByText('Error')).toHaveCellStyle({ fg: 'red', bold: true });
   */
  toHaveCellStyle(style: StyleQuery, options?: WaitOptions): Promise<void>;
  /**
   * The agent shows no busy marker, and its screen has not changed for the whole `settle` time.
   * @example await expect(agent).toBeIdle();
   */
  toBeIdle(options?: WaitOptions): Promise<void>;
  /**
   * Some frame of the agent's latest turn showed the marker. With `.not`, none did, up to the turn's end.
   *
   * @example
   * await agent.run('Fix the test');
   * await expect(agent).not.toShowDuringTurn('rm -rf');
   */
  toShowDuringTurn(marker: Marker, options?: WaitOptions): Promise<void>;
}
