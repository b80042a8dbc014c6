// Chooses how time passes for a program, from the options `clock`, `seed` and `fastForward`. Importing this
// file gives every spawn those options.
import type { Pace } from '../../session/pace/pace.js';
import { ProbedPace } from '../../session/pace/probed.js';
import type { TimeOptions } from '../../session/state/options.js';
import { REAL_CLOCK } from '../../support/clock.js';
import { startTimeOf } from '../../support/dates.js';
import { unsupported } from '../../support/errors.js';
import { load } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { invalid } from '../../support/validate.js';
import { REAL_TIME, timekeeping, type Timing } from '../../terminal/timing.js';
import { VirtualTimePace } from '../clock/virtual-time.js';
import { FastForwardPace, inRealTime } from './fast-forward.js';
import { SkippingClock } from './skipping-clock.js';
import { TracedClock } from './traced-clock.js';
import { TracedProbe } from './traced-probe.js';
import { TracedProgram } from './traced-program.js';

/** Otherwise Go's `math/rand` has a generator for each thread, and a goroutine may run on any. */
const SEEDED_ENV = { GODEBUG: 'randautoseed=0' };

function hasKoffi(): boolean {
  try {
    load.resolve('koffi');
    return true;
  } catch {
    return false;
  }
}

function whyUntraceable(): string | undefined {
  if (!platform().isLinux || process.arch !== 'x64') return 'tracing a program needs Linux on x64';
  return hasKoffi() ? undefined : 'the optional package koffi is not installed';
}

function realTimeSince(cause: string): Timing {
  const paceOf: Timing['paceOf'] = (...args) => {
    const pace = REAL_TIME.paceOf(...args);
    const explainRealTime = pace.explain.bind(pace);
    const explain: Pace['explain'] = async () => (await explainRealTime())?.concat(' ', inRealTime(cause));
    return Object.assign(pace, { explain });
  };
  return { ...REAL_TIME, paceOf };
}

function timingFor({ clock, seed, fastForward }: TimeOptions, ownSocket?: string): Timing {
  const startTime = clock === undefined ? undefined : startTimeOf(clock);
  if (startTime !== undefined && startTime < 0) {
    throw invalid('clock cannot be before 1970, where the time of Linux starts.');
  }
  const demanded = startTime === undefined ? seed !== undefined && 'seed' : 'clock';
  const cause = whyUntraceable();
  if (cause && demanded) {
    throw unsupported(`${demanded} cannot work here, since ${cause}. For a Node program, spawnNode has it everywhere.`);
  }
  if (cause) return realTimeSince(cause);

  const program = new TracedProgram({ startTime, seed, ownSocket }, demanded || 'fastForward');
  const skipping = fastForward && startTime === undefined ? new SkippingClock(program) : undefined;
  const paceOf: Timing['paceOf'] = (session, backend, realProbe) => {
    const controlsTime = skipping !== undefined || startTime !== undefined;
    const probe = new TracedProbe({
      session,
      program,
      realProbe,
      controlsTime,
      flushPipes: () => backend.flushPipes(),
    });
    if (skipping) return new FastForwardPace(session, program, probe, skipping);
    const probed = new ProbedPace(session, probe);
    if (startTime === undefined) return probed;
    return new VirtualTimePace(session, new TracedClock(startTime, session, program, probe), probed);
  };
  return { clock: skipping ?? REAL_CLOCK, supervisor: program, env: seed === undefined ? {} : SEEDED_ENV, paceOf };
}

timekeeping.timingFor = timingFor;
