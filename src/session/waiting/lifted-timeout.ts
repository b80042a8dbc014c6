// With TTYSNAP_DEBUG=1, a wait goes on for as long as a person needs.
import type { Session } from '../session.js';
import { drawPicture } from '../../screen/render/picture.js';
import { isDebugging, tellDebugger } from '../../support/debugging.js';
import { DEFAULT_TIMEOUT_MS } from './defaults.js';
import type { Goal } from './goal.js';

type Limits = Pick<Goal, 'timeout' | 'isOptional'>;

export const isLifted = (goal: Limits): boolean => isDebugging() && !goal.isOptional;

/** Says so if the wait outlasts the timeout that it would have had, since it would otherwise hang in silence. */
export function warnWhenOverdue<Result>(session: Session, goal: Limits, waiting: Promise<Result>): Promise<Result> {
  const timeoutMs = goal.timeout ?? session.options.timeout ?? DEFAULT_TIMEOUT_MS;
  const cancel = session.clock.after(timeoutMs, () => {
    const news = `A wait in "${session.owner}" would have timed out now, after ${timeoutMs} ms. It goes on.`;
    tellDebugger(`${news}\n${drawPicture(session.engine.screen().grid)}`);
  });
  return waiting.finally(cancel);
}
