import type { Paint } from '../emulator/paint-meter.js';
import { Screen } from '../screen/screen.js';
import { LATE_WORK_WINDOW_MS } from '../session/pace/pace.js';
import type { Session } from '../session/session.js';
import type { WaitOptions } from '../session/state/options.js';
import { waitForSettled } from '../session/waiting/screen-waits.js';
import { assertFunction } from '../support/validate.js';

/** A repaint may come after the screen has settled. On a clock that stands still, the test decides how much time passes. */
async function untilPainted(session: Session, options: WaitOptions | undefined): Promise<Screen> {
  const screen = await waitForSettled(session, options);
  const leftMs = session.lastKey.before.at + LATE_WORK_WINDOW_MS - session.clock.now();
  if (options?.settle !== undefined || session.pace.time.standsStill || leftMs <= 0) return screen;
  if (!(await session.pace.sleepsFor(leftMs))) await session.pace.time.advance(leftMs);
  return waitForSettled(session, options);
}

/** The screen settles before the action too, so that the end of an earlier paint is not counted. */
export async function measure(session: Session, action: () => unknown, options?: WaitOptions): Promise<Paint> {
  assertFunction(action, 'The argument of measure');
  await untilPainted(session, options);
  const meter = session.engine.meter();
  try {
    await action();
    const screen = await untilPainted(session, options);
    return meter.read(screen.grid);
  } finally {
    meter.stop();
  }
}
