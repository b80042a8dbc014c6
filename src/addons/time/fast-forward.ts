// The pace for `fastForward`: the rules of real time, counted in the program's time.
import type { Wait, Watch } from '../../session/pace/pace.js';
import type { PacedSession } from '../../session/pace/paced-session.js';
import { NEVER_RESTS, ProbedPace } from '../../session/pace/probed.js';
import { type ProgramTime, realTimeOf } from '../../session/pace/program-time.js';
import type { SkippingClock } from './skipping-clock.js';
import { SkippingWatch } from './skipping-watch.js';
import { realWakeSourceIn, type TracedProbe } from './traced-probe.js';
import type { TracedProgram } from './traced-program.js';

export const inRealTime = (cause: string): string => `fastForward waits in real time, since ${cause}.`;

/** A shorter lead is unlikely to be the cause of a failure. */
const LEAST_TOLD_LEAD_MS = 1000;

function describeLead(leadMs: number): string[] {
  if (leadMs < LEAST_TOLD_LEAD_MS) return [];
  return [
    `With fastForward, the program's time is ${Math.round(leadMs)} ms ahead of the test's, and of its files. Skipped time counts toward a timeout.`,
  ];
}

export class FastForwardPace extends ProbedPace {
  override readonly time: ProgramTime;
  readonly #program: TracedProgram;
  readonly #probe: TracedProbe;
  readonly #clock: SkippingClock;

  constructor(session: PacedSession, program: TracedProgram, probe: TracedProbe, clock: SkippingClock) {
    super(session, probe);
    this.time = { ...realTimeOf(session), describe: () => describeLead(clock.leadMs) };
    this.#program = program;
    this.#probe = probe;
    this.#clock = clock;
    clock.connect(session, probe);
  }

  override begin(wait: Wait): Watch {
    return new SkippingWatch(wait, this.#probe, this.#clock);
  }

  /** Timers are no reason here, since they are skipped. */
  override async explain(): Promise<string | undefined> {
    const reason = await super.explain();
    const { refusal } = this.#program;
    if (reason === undefined) return undefined;
    if (refusal) return `${reason} ${inRealTime(refusal)}`;
    if (reason === NEVER_RESTS) return reason;
    const report = await this.#probe.look();
    const source = report && realWakeSourceIn(report);
    return source && `${source} ${inRealTime('that cannot be skipped')}`;
  }
}
