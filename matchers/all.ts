import { bind, type BoundMatcher, type RunnerAdapter } from './support/bind.js';
import type { Matcher } from './support/call.js';
import { toBeIdle } from './to-be-idle.js';
import { toBeOnScreen } from './to-be-on-screen.js';
import { toContainOnRow } from './to-contain-on-row.js';
import { toContainText } from './to-contain-text.js';
import { toHaveCellStyle } from './to-have-cell-style.js';
import { toHaveContrast } from './to-have-contrast.js';
import { toHaveCursor } from './to-have-cursor.js';
import { toHaveExited } from './to-have-exited.js';
import { toHaveMatchCount } from './to-have-match-count.js';
import { toHaveMode } from './to-have-mode.js';
import { toHaveRestoredTerminal } from './to-have-restored-terminal.js';
import { toHaveTitle } from './to-have-title.js';
import { toMatchInlineScreenSnapshot } from './to-match-inline-screen-snapshot.js';
import { toMatchScreen } from './to-match-screen.js';
import { toMatchScreenFile } from './to-match-screen-file.js';
import { toMatchScreenSnapshot } from './to-match-screen-snapshot.js';
import { toSatisfyScreen } from './to-satisfy-screen.js';
import { toShowDuringTurn } from './to-show-during-turn.js';
import type { TtysnapMatchers } from './types.js';

type Name = keyof TtysnapMatchers;

const MATCHERS: Record<Name, Matcher> = {
  toBeIdle,
  toBeOnScreen,
  toContainOnRow,
  toContainText,
  toHaveCellStyle,
  toHaveContrast,
  toHaveCursor,
  toHaveExited,
  toHaveMatchCount,
  toHaveMode,
  toHaveRestoredTerminal,
  toHaveTitle,
  toMatchInlineScreenSnapshot,
  toMatchScreen,
  toMatchScreenFile,
  toMatchScreenSnapshot,
  toSatisfyScreen,
  toShowDuringTurn,
};

/** Every matcher, ready for `expect.extend`. */
export function bindAll(runner?: RunnerAdapter): Record<Name, BoundMatcher> {
  return Object.fromEntries(
    Object.entries(MATCHERS).map(([name, matcher]) => [name, bind(name, matcher, runner)]),
  ) as Record<Name, BoundMatcher>;
}
