import { resolvesWithin } from '../../support/clock.js';
import type { PacedSession } from './paced-session.js';

/** The time that a program's timers use: real time, or a virtual clock. */
export interface ProgramTime {
  /** Whether time moves only when ttysnap advances it. */
  readonly standsStill: boolean;
  /** How long after a key a timer that ttysnap cannot see may still fire. */
  readonly unseenTimerMs: number;
  now(): number;
  /** Lets `ms` pass, unless the program ends first. */
  advance(ms: number): Promise<void>;
  /** Lets the program finish its work without advancing time. Returns false at once if time has to pass for that. */
  restInPlace(isClosing: boolean): Promise<boolean>;
  /** Lets time pass by itself from here on, for a person who watches the program. */
  runFreely(): void;
  /** Lines for the end of a failure's message. */
  describe(): string[];
}

/** Textual, for example, shows nothing for 300 ms between an error in a handler and its exit. */
const UNSEEN_TIMER_MS = 500;

export function realTimeOf(session: PacedSession): ProgramTime {
  return {
    standsStill: false,
    // All timers of a mounted component can be seen.
    unseenTimerMs: session.process ? UNSEEN_TIMER_MS : 0,
    now: () => session.clock.now(),
    advance: async (ms) => void (await resolvesWithin(session.exited, ms, session.clock)),
    restInPlace: async () => false,
    runFreely() {},
    describe: () => [],
  };
}
