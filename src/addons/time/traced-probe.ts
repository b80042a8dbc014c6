import type { Activity, ActivityProbe } from '../../process/activity-probe.js';
import type { PacedSession } from '../../session/pace/paced-session.js';
import type { Report } from './messages.js';
import type { TracedProgram } from './traced-program.js';

/**
 * Time that is skipped would bring a program nothing but its timers, so one that has none is idle for this long. A
 * longer sleep must be proven as in real time, since a file may change or a client may connect meanwhile.
 */
export const LONGEST_SKIPPED_REST_MS = 1500;

/** A program that computes for this long gets its replies although it does not sleep. */
const MOST_CPU_BEFORE_REPLY_MS = 1000;

export interface ProbeSetup {
  readonly session: PacedSession;
  readonly program: TracedProgram;
  /** The probe that the program would have in real time. */
  readonly realProbe: ActivityProbe | undefined;
  /** Delivers what the program has written to its pipes. Returns whether there was any. */
  readonly flushPipes: () => Promise<boolean> | undefined;
  /** False if only a seed is asked for. */
  readonly controlsTime: boolean;
}

/** What may wake a sleeping program at any time. */
export const realWakeSourceIn = ({ obstacle, outside }: Report): string | undefined => obstacle ?? outside?.reason;

/** Asks the tracer, which knows all timers of a program. Without the tracer, it asks the probe of real time. */
export class TracedProbe implements ActivityProbe {
  /** Set by a clock that looks at the program during each pause. */
  isWatched: boolean = false;
  readonly #setup: ProbeSetup;
  readonly #heldReplies: (() => void)[] = [];
  #sentReplyCount: number = 0;

  constructor(setup: ProbeSetup) {
    this.#setup = setup;
    if (setup.program.standsStill) setup.session.scheduleReply = (send) => void this.#replyAtRest(send);
  }

  /** Returns a report that calls the program asleep only if its output has been parsed, and nothing has woken it since. */
  async look(): Promise<Report | undefined> {
    const { session, program, flushPipes } = this.#setup;
    for (let isSecondLook = false; ; isSecondLook = true) {
      const activity = this.#activityCount;
      const report = await program.report();
      if (!report?.isAsleep) return report;
      await flushPipes();
      session.flushOutput();
      const isMoreToRead = session.io.queuedBytes > 0 && !report.hasUnreadInput;
      const isUnchanged = this.#activityCount === activity && !isMoreToRead && !report.hasEnded;
      if (isUnchanged && this.#sendHeldReplies()) return { ...report, isAsleep: false };
      if (isUnchanged) return report;
      if (isSecondLook) return { ...report, isAsleep: false };
    }
  }

  /** A program on a clock that stands still may sleep before it reads, and would then never read without a wait. */
  async hasUnreadInput(): Promise<boolean> {
    const { session, program, realProbe } = this.#setup;
    const report = await program.report();
    if (!report) return (await realProbe?.hasUnreadInput()) ?? false;
    const waitsForClock = program.standsStill && report.isAsleep && report.hasUnreadInput;
    return !waitsForClock && (report.hasUnreadInput || session.io.queuedBytes > 0);
  }

  async sample(horizonMs?: number): Promise<Activity> {
    const { session, realProbe, controlsTime } = this.#setup;
    const report = await this.look();
    if (!report) return (await realProbe?.sample(horizonMs)) ?? { state: 'unknown', cpuMs: 0 };
    const { cpuMs } = report;
    if (!report.isAsleep) return { state: 'busy', cpuMs };
    const isWatched = this.isWatched && !realWakeSourceIn(report);
    const reason = horizonMs === undefined ? undefined : this.#wakeSourceIn(report, horizonMs);
    if (horizonMs === undefined || reason) return { state: 'unknown', cpuMs, reason, isWatched };
    const isSkipped = controlsTime && horizonMs <= LONGEST_SKIPPED_REST_MS;
    if (horizonMs === 0 || (isSkipped && (await session.othersSleepFor(0)))) return { state: 'idle', cpuMs };
    const real = await realProbe?.sample(horizonMs);
    return { state: real?.state ?? 'unknown', cpuMs, reason: real?.reason };
  }

  /** The tracer cannot tell which timers repeat, so on a clock that stands still, all count. */
  async nextTimeoutMs(setSince: number): Promise<number | undefined> {
    const { program, realProbe } = this.#setup;
    if (!program.standsStill) return realProbe?.nextTimeoutMs?.(setSince);
    const report = await this.look();
    return report && report.nextTimerMs - program.nowMs;
  }

  /** Goes up with anything that outdates a report. */
  get #activityCount(): number {
    return this.#setup.session.eventCount + this.#sentReplyCount;
  }

  /** On a clock that stands still, the answer to a query would race with the program's work. */
  async #replyAtRest(send: () => void): Promise<void> {
    const held = this.#heldReplies;
    held.push(send);
    let startCpuMs: number | undefined;
    while (held[0] === send) {
      const report = await this.look();
      startCpuMs ??= report?.cpuMs ?? 0;
      const mayRest = report && !report.hasEnded && report.cpuMs - startCpuMs < MOST_CPU_BEFORE_REPLY_MS;
      if (!mayRest) this.#sendHeldReplies();
    }
  }

  /** Returns whether there were any. */
  #sendHeldReplies(): boolean {
    const replies = this.#heldReplies.splice(0);
    for (const send of replies) send();
    this.#sentReplyCount += replies.length;
    return replies.length > 0;
  }

  #wakeSourceIn(report: Report, horizonMs: number): string | undefined {
    const { program } = this.#setup;
    if (program.standsStill) return realWakeSourceIn(report);
    const leftMs = Math.max(Math.ceil(report.nextTimerMs - program.nowMs), 0);
    const timer = leftMs <= horizonMs ? `The program has a timer that is due in ${leftMs} ms.` : undefined;
    return realWakeSourceIn(report) ?? (report.hasUnreadInput ? 'The program has not read its input.' : timer);
  }
}
