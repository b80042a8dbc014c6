// How the processes of a terminal are ended: with SIGHUP, then with a terminal that has gone dead, and then with SIGKILL.
import { delay, now, resolvesWithin } from '../../support/clock.js';

/** How long a program gets to tidy up after SIGHUP. */
const HANG_UP_GRACE_MS = 500;
/** How long it gets, at least, to notice that its terminal has gone. */
const DEAD_TERMINAL_GRACE_MS = 250;
/** A process that outlasts SIGKILL for this long is stuck in the kernel or is not ours to end. */
export const KILL_TIMEOUT_MS = 3000;
const FIRST_LOOK_MS = 50;
const LONGEST_GAP_MS = 32;

export interface Member {
  readonly pid: number;
  /** Its start time, in the words of `ps` where that has listed it. */
  readonly started?: string | undefined;
}

/** All that one terminal has started. Each call gives those that were still there. */
export interface Processes {
  list(): Promise<Member[]>;
  /** Sends SIGHUP to each that has not had it. */
  hangUp(): Promise<Member[]>;
  kill(): Promise<Member[]>;
}

/** The first of those processes, and its terminal. */
export interface MainProgram {
  readonly exit: Promise<void>;
  hasEnded(): boolean;
  /** Whether it is proven that none of the processes will run within that time. */
  sleepsFor(ms: number): Promise<boolean>;
  /** Closes the terminal. Tells whether it was open. */
  disconnect(): boolean;
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just exited, or has become another user's.
  }
}

/** Repeats a step until it finds no process, and tells whether it came to that. */
async function untilGone(
  step: (round: number) => Promise<Member[]>,
  main: MainProgram | undefined,
  givesUp: () => unknown,
): Promise<boolean> {
  for (let round = 0; (await step(round)).length > 0; round++) {
    if (round > 0 && (await givesUp())) return false;
    if (round === 0 && main) await resolvesWithin(main.exit, FIRST_LOOK_MS);
    else await delay(Math.min(2 ** round, LONGEST_GAP_MS));
  }
  return true;
}

export async function killAll(processes: Processes, main?: MainProgram): Promise<void> {
  const deadline = now() + KILL_TIMEOUT_MS;
  await untilGone(
    () => processes.kill(),
    main,
    () => now() >= deadline,
  );
}

/** The terminal stays open at first. A program that reads its end before the signal has come would exit with an error. */
export async function hangUpAll(processes: Processes, main?: MainProgram): Promise<void> {
  // What a program starts in order to tidy up is left alone while that program runs.
  const step = (round: number): Promise<Member[]> =>
    round > 0 && main?.hasEnded() === false ? processes.list() : processes.hangUp();
  const graceEnd = now() + HANG_UP_GRACE_MS;
  if (await untilGone(step, main, () => now() >= graceEnd || main?.sleepsFor(graceEnd - now()))) return;

  const deadline = main?.disconnect() ? Math.max(graceEnd, now() + DEAD_TERMINAL_GRACE_MS) : graceEnd;
  if (now() < deadline && (await untilGone(step, main, () => now() >= deadline))) return;
  await killAll(processes, main);
}
