import type { ActivityProbe } from '../process/activity-probe.js';
import type { PtyBackend } from '../process/pty/pty-backend.js';
import type { Supervisor } from '../process/pty/supervisor.js';
import type { Pace } from '../session/pace/pace.js';
import { ProbedPace } from '../session/pace/probed.js';
import { QuietWindowPace } from '../session/pace/quiet-window.js';
import type { Session } from '../session/session.js';
import type { TimeOptions } from '../session/state/options.js';
import { type Clock, REAL_CLOCK } from '../support/clock.js';
import { required } from '../support/collections.js';

/** How time passes for one program on a PTY. */
export interface Timing {
  readonly clock: Clock;
  readonly supervisor?: Supervisor;
  /** Variables for the program, unless the test sets them itself. */
  readonly env?: Readonly<Record<string, string>>;
  /** `probe` tells what the program does in real time. */
  readonly paceOf: (session: Session, backend: PtyBackend, probe: ActivityProbe | undefined) => Pace;
}

export const REAL_TIME: Timing = {
  clock: REAL_CLOCK,
  paceOf: (session, _backend, probe) => (probe ? new ProbedPace(session, probe) : new QuietWindowPace(session)),
};

/** The add-on for `clock`, `seed` and `fastForward` puts itself here. */
export const timekeeping: { timingFor?: (options: TimeOptions, ownSocket?: string) => Timing } = {};

/** `ownSocket` is the path of a socket on which ttysnap talks to the program. */
export function timingOf(options: TimeOptions, ownSocket?: string): Timing {
  const isReal = options.clock === undefined && options.seed === undefined && !options.fastForward;
  return isReal ? REAL_TIME : required(timekeeping.timingFor)(options, ownSocket);
}
