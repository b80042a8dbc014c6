import type { Grid } from '../../screen/grid/grid.js';
import type { Screen } from '../../screen/screen.js';
import type { WaitOptions } from '../options.js';
import type { SettleOptions } from './settle-tracker.js';
import type { Until } from './wait-rules.js';

export interface Goal<Value = Screen> extends WaitOptions, SettleOptions {
  readonly until: Until;
  readonly test: (value: Value) => boolean;
  /** Once this holds, the goal counts as met, whatever `test` says. */
  readonly shortcut?: ((value: Value) => boolean) | undefined;
  /** Gives up as soon as the program is proven to sleep until the timeout. */
  readonly failFast?: boolean | undefined;
  /** Its caller goes on if it is missed, so its timeout holds under TTYSNAP_DEBUG too. */
  readonly isOptional?: boolean | undefined;
  /** It is a matcher's, and so leaves a virtual clock where the test has put it. */
  readonly isAssertion?: boolean | undefined;
  /** With a virtual clock, gives what is shown at the end, and not the last value of which the test held. */
  readonly looksOnce?: boolean | undefined;
}

export interface Outcome<Value = Screen> {
  readonly ended: 'met' | 'timeout' | 'asleep' | 'exit' | 'close';
  /** The value that met the goal, or else the last one. */
  readonly value: Value;
  /** Whether the test held on the last look. In a failed wait, only settling was missing then. */
  readonly holds: boolean;
  readonly allowedMs: number;
  /** Whether the test's own timeout set `allowedMs`. */
  readonly wasCutShort: boolean;
  /** The quiet window that the subject had to keep. */
  readonly settleMs: number;
  /** The last views of a subject that was still changing when time ran out. */
  readonly moving: readonly Grid[];
}
