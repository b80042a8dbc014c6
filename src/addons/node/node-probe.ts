import type { Activity, ActivityProbe } from '../../process/activity-probe.js';
import type { Supervisor } from '../../process/pty/supervisor.js';
import { nextTurn, now } from '../../support/clock.js';
import type { ProgramLink, Report } from './program-link.js';

/** Work that lasts this long may really be a blocking wait, such as a synchronous read from the terminal. */
const LONGEST_WORK_MS = 2000;
const CHILD_START_MS = 250;

export const NO_ANSWER = 'does not answer: it has blocked its event loop, is still starting, or is about to exit';

export const UNKNOWN_NODE = 'runs on a version of Node whose timers and handles ttysnap cannot read';

export function workIn(report: Report): string | undefined {
  return report.work ?? (report.inputStanding === 'unread' ? 'has not read its input' : undefined);
}

function wakeSourceIn(
  { outside, isBlind, inputStanding, askedAt, realTimerMs = Infinity }: Report,
  horizonMs: number,
): string | undefined {
  if (process.env.TTYSNAP_IDLE_PROBE === '0') return 'is not asked, because of TTYSNAP_IDLE_PROBE=0';
  if (isBlind) return UNKNOWN_NODE;
  if (outside) return outside;
  if (inputStanding === 'uncertain') return 'has not read its input';
  const leftMs = askedAt + realTimerMs - now();
  const isDue = realTimerMs !== Infinity && leftMs <= horizonMs;
  return isDue ? `has a timer that is due in ${Math.max(Math.ceil(leftMs), 0)} ms` : undefined;
}

/**
 * Asks a Node program itself what it is doing. The system's probe, if there is one, adds what the program cannot see.
 */
export class NodeProbe implements ActivityProbe {
  readonly #link: ProgramLink;
  readonly #system: ActivityProbe | undefined;
  readonly #supervisor: Supervisor | undefined;
  #workingSince: number | undefined;
  #cpuMs: number = 0;
  #sampledAt: number = now();

  constructor(link: ProgramLink, system: ActivityProbe | undefined, supervisor: Supervisor | undefined) {
    this.#link = link;
    this.#system = system;
    this.#supervisor = supervisor;
  }

  async hasUnreadInput(): Promise<boolean> {
    if (this.#system) return this.#system.hasUnreadInput();
    const report = await this.#link.report();
    return !report || report.inputStanding === 'unread';
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const report = await this.#link.report();
    const work = report ? (workIn(report) ?? this.#unseenWorkIn(report)) : NO_ANSWER;
    const isWorking = this.#timeWork(work !== undefined);
    const wakeSource = work ?? (report && wakeSourceIn(report, horizonMs ?? 0));
    if (!wakeSource) return { state: horizonMs === undefined ? 'unknown' : 'idle', cpuMs: this.#cpuMs };

    const system = await this.#system?.sample();
    if (system) this.#cpuMs = system.cpuMs;
    // A program that neither answers nor computes is blocked, unless its answer is on the way.
    const isBlocked = !report && system?.state === 'unknown' && !(await this.#link.report());
    const isBusy = system?.state === 'busy' || (isWorking && !isBlocked);
    return { state: isBusy ? 'busy' : 'unknown', cpuMs: this.#cpuMs, reason: `The program ${wakeSource}.` };
  }

  async nextTimeoutMs(): Promise<number | undefined> {
    if (this.#link.awaitsOnlyInput) return undefined;
    const startedAt = now();
    let mayAnswer = true;
    while (now() < startedAt + LONGEST_WORK_MS) {
      const report = await this.#link.report();
      if (report && report.askedAt >= startedAt) return report.timeoutMs;
      // This is the late answer to an earlier question, which knows nothing of the timers that were set since.
      if (report) continue;
      // On a busy machine an answer may be late. A blocked program does not answer, but runs no timer either.
      if (!mayAnswer) break;
      mayAnswer = await this.#isAtWork();
      await nextTurn();
    }
    return undefined;
  }

  /** The system does not call a program busy that waits for its supervisor. */
  async #isAtWork(): Promise<boolean> {
    if (await this.#supervisor?.mayWakeWithin(0)) return true;
    return (await this.#system?.sample())?.state === 'busy';
  }

  /** Without a system probe to show whether a child is busy, a child that has just started is assumed to be. */
  #unseenWorkIn({ youngestChildMs = Infinity }: Report): string | undefined {
    return !this.#system && youngestChildMs < CHILD_START_MS ? 'has just started a child' : undefined;
  }

  /** Returns whether the work is still short enough to count. Without a system probe, its duration is the CPU time. */
  #timeWork(hasWork: boolean): boolean {
    const time = now();
    if (this.#workingSince !== undefined && !this.#system) this.#cpuMs += time - this.#sampledAt;
    this.#sampledAt = time;
    this.#workingSince = hasWork ? (this.#workingSince ?? time) : undefined;
    return this.#workingSince !== undefined && time - this.#workingSince < LONGEST_WORK_MS;
  }
}
