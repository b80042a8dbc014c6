import type { Grid } from '../../screen/grid/grid.js';
import type { Screen } from '../../screen/screen.js';
import type { Session } from '../session.js';
import type { TranscriptSource } from '../transcript-source.js';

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
  /** Whether a look takes longer as output grows, so that looks must become rarer. */
  readonly grows?: boolean;
}

/** The screen of a session, or one of its transcripts. */
export type Watched = Session | TranscriptSource;

export const isTranscriptSource = (watched: Watched | Screen): watched is TranscriptSource => 'session' in watched;

export const sessionBehind = (watched: Watched): Session => (isTranscriptSource(watched) ? watched.session : watched);

export function subjectOf(watched: Watched, viewOf: View = (screen) => screen.maskedGrid): Subject<Screen> {
  if (!isTranscriptSource(watched)) {
    return { read: () => watched.engine.screen(), viewOf, hasShownAnything: () => watched.hasPainted };
  }
  return { read: () => watched.read(), viewOf, hasShownAnything: () => watched.session.hasShownAnything, grows: true };
}
