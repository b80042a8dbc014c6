// Ends the processes of a terminal: sends SIGHUP, then closes the terminal, and then sends SIGKILL.
import { delay, now, resolvesWithin } from '../../support/clock.js';

/** How long a program gets to tidy up after SIGHUP. */
const HANG_UP_GRACE_MS = 500;
/** The minimum time that a program gets to notice that its terminal has closed. */
const DEAD_TERMINAL_GRACE_MS = 250;
/** A process that outlasts SIGKILL for this long is stuck in the kernel or is not ours to end. */
export const KILL_TIMEOUT_MS = 3000;
const FIRST_LOOK_MS = 50;
const LONGEST_GAP_MS = 32;

export interface Member {
  readonly pid: number;
  /** The start time as `ps` printed it, if `ps` listed the process. */
  readonly started?: string | undefined;
}

/** All processes that one terminal has started. Each method returns the ones that were still running. */
export interface Processes {
  list(): Promise<Member[]>;
  /** Sends SIGHUP to each process that has not had it yet. */
  hangUp(): Promise<Member[]>;
  kill(): Promise<Member[]>;
}

/** A terminal's main process, and the terminal itself. */
export interface MainProgram {
  readonly exit: Promise<void>;
  hasEnded(): boolean;
  /** Whether it is proven that none of the processes will run within that time. */
  sleepsFor(ms: number): Promise<boolean>;
  /** Closes the terminal. Returns whether it was open. */
  disconnect(): boolean;
}

export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process has just exited, or belongs to another user.
  }
}

/** Repeats `step` until it finds no process. Returns false if it gave up first. */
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

/** The terminal stays open at first: a program that reads EOF before SIGHUP arrives would exit with an error. */
export async function hangUpAll(processes: Processes, main?: MainProgram): Promise<void> {
  // Processes that the program starts in order to clean up are not signalled while it still runs.
  const step = (round: number): Promise<Member[]> =>
    round > 0 && main?.hasEnded() === false ? processes.list() : processes.hangUp();
  const graceEnd = now() + HANG_UP_GRACE_MS;
  if (await untilGone(step, main, () => now() >= graceEnd || main?.sleepsFor(graceEnd - now()))) return;

  const deadline = main?.disconnect() ? Math.max(graceEnd, now() + DEAD_TERMINAL_GRACE_MS) : graceEnd;
  if (now() < deadline && (await untilGone(step, main, () => now() >= deadline))) return;
  await killAll(processes, main);
}
