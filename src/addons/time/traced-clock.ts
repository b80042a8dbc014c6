import type { PacedSession } from '../../session/pace/paced-session.js';
import { isStubAtWork } from '../../session/pace/work.js';
import { LONGEST_REQUEST_MS, type ProgramClock, type Standing } from '../clock/program-clock.js';
import type { Report } from './messages.js';
import type { TracedProbe } from './traced-probe.js';
import type { TracedProgram } from './traced-program.js';

const WORKING: Standing = { state: 'working', reason: 'is computing, or waits for the clock to move without sleeping' };

/** The virtual clock of a traced program. Its children have the same clock, so only the outside can hold it. */
export class TracedClock implements ProgramClock {
  readonly startTime: number;
  /** Node, for one, gives the kernel a timeout of 1 ms for `setTimeout(…, 0)`. */
  readonly noDelayMs: number = 1;
  elapsedMs: number = 0;
  stepCount: number = 0;
  standing: Standing = WORKING;
  nextTimerAtRestMs: number = Infinity;
  notes: readonly string[] = [];
  readonly #session: PacedSession;
  readonly #program: TracedProgram;
  readonly #probe: TracedProbe;
  #lastInputAtMs: number | undefined;

  constructor(startTime: number, session: PacedSession, program: TracedProgram, probe: TracedProbe) {
    this.startTime = startTime;
    this.#session = session;
    this.#program = program;
    this.#probe = probe;
  }

  async sample(answerMs: number): Promise<Standing> {
    const stubEventAt = this.#session.backend.stubs?.lastEventAt;
    const report = await this.#probe.look();
    const isAsleep = report?.isAsleep && !(await isStubAtWork(this.#session, stubEventAt));
    this.standing = isAsleep ? this.#judge(report, answerMs) : WORKING;
    if (this.standing.state === 'resting') this.nextTimerAtRestMs = this.standing.nextTimerMs;
    return this.standing;
  }

  step(limitMs: number): void {
    if (this.standing.state !== 'resting') return;
    this.elapsedMs = Math.max(Math.min(limitMs, this.standing.nextTimerMs), this.elapsedMs);
    this.nextTimerAtRestMs = Infinity;
    this.stepCount++;
    this.#program.stepTo(this.elapsedMs);
  }

  /** A program may sort its timers by their due time alone, as asyncio does, and so shuffle the keys of one instant. */
  async beforeInput(): Promise<void> {
    const isSameInstant = this.#lastInputAtMs === this.elapsedMs;
    this.#lastInputAtMs = this.elapsedMs;
    if (isSameInstant) await this.#program.nudge();
  }

  #judge({ outside, obstacle, nextTimerMs }: Report, answerMs: number): Standing {
    if (outside && (outside.requestAgeMs < LONGEST_REQUEST_MS || outside.trafficAgeMs < answerMs)) {
      return { state: 'awaiting', reason: 'waits for the answer to a request' };
    }
    if (outside) {
      this.notes = [
        `${outside.reason} The clock waits for an answer on that for ${LONGEST_REQUEST_MS} real ms at most.`,
      ];
    }
    if (!obstacle) return { state: 'resting', nextTimerMs };
    this.#program.fail(obstacle);
    return { state: 'working', reason: 'has a timeout in real time' };
  }
}
