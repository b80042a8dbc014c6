import type { Grid } from '../grid/grid.js';
import type { Screen } from '../screen/screen.js';
import type { Session } from '../session/session.js';

/** The part of a screen that has to settle. */
export type View = (screen: Pick<Screen, 'maskedGrid'>) => Grid;

/** Something of a session's that a wait can look at. */
export interface Subject<Value> {
  /** What it is now. This is the same object until something changes. */
  read(): Value;
  /** The part of a value that has to stay the same for the subject to settle. */
  viewOf(value: Value): Grid;
  /** Until it has shown something, it does not count as settled. */
  hasShownAnything(): boolean;
}

export function screenSubject(session: Session, view: View = (screen) => screen.maskedGrid): Subject<Screen> {
  return { read: () => session.engine.screen(), viewOf: view, hasShownAnything: () => session.hasPainted };
}
