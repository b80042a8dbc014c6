import type { Paint } from '../emulator/paint-meter.js';
import type { Session } from '../session/session.js';
import type { WaitOptions } from '../session/state/options.js';
import { waitForSettled } from '../session/waiting/screen-waits.js';
import { assertFunction } from '../support/validate.js';

/** The screen settles before the action too, so that the end of an earlier paint is not counted. */
export async function measure(session: Session, action: () => unknown, options?: WaitOptions): Promise<Paint> {
  assertFunction(action, 'The argument of measure');
  await waitForSettled(session, options);
  const meter = session.engine.meter();
  try {
    await action();
    const screen = await waitForSettled(session, options);
    return meter.read(screen.grid);
  } finally {
    meter.stop();
  }
}
