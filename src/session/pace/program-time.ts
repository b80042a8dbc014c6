import { resolvesWithin } from '../../support/clock.js';
import type { PacedSession } from './paced-session.js';

/** The time that a program's timers go by. It is real, or that of a virtual clock. */
export interface ProgramTime {
  /** Whether it moves only when ttysnap moves it. */
  readonly standsStill: boolean;
  /** How long after a key a timer may still act that ttysnap cannot see. */
  readonly unseenTimerMs: number;
  now(): number;
  /** Lets that much pass, unless the program ends first. */
  advance(ms: number): Promise<void>;
  /** Lets the program finish its work while no time passes. Gives false at once where time has to pass for that. */
  restInPlace(isClosing: boolean): Promise<boolean>;
  /** From now on it passes by itself, for a person who watches the program. */
  runFreely(): void;
  /** Lines for the end of a failure's message. */
  describe(): string[];
}

/** Textual, for one, shows nothing for 300 ms between the error in a handler and its exit. */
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
