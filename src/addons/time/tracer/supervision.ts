// One traced program: its traps, its time and the answers to the test's questions. `Family` tracks its threads.
import { statSync } from 'node:fs';
import { readLink, readText } from '../../../process/linux/proc.js';
import type { Confinement, Forked } from '../../../process/pty/supervisor.js';
import { getOrCreate } from '../../../support/collections.js';
import { quote } from '../../../support/text.js';
import { type Notice, type Position, type Report, type Settings, uptimeMs } from '../messages.js';
import type { Call } from './call.js';
import { Connections } from './connections.js';
import { Family, type Observer } from './family.js';
import { compileFilter, type Trap } from './filter.js';
import { KernelTimers } from './kernel-timers.js';
import { SeededRandom } from './random.js';
import { RestProver } from './rest.js';
import { Sleeps } from './sleeps.js';
import { Terminals } from './terminals.js';
import { TimedReads } from './timed-reads.js';
import { Timeline } from './timeline.js';
import type { TracedProcess, TracedThread } from './tracee.js';
import { Turns } from './turns.js';
import { clockTraps, patchVdso, publish } from './vdso.js';

const SYS_PTRACE = 101;
const SET_USER_ID = 0o4000;
/** A question about a program that keeps working is answered after this long. */
const LONGEST_QUESTION_MS = 5;

/**
 * The path of a program that would have become another user, had it not been traced. One that is only setgid is let
 * through: that is mostly a helper such as tmux's utempter, without which its caller works.
 */
function privilegedProgramOf({ pid }: TracedProcess): string | undefined {
  const { mode = 0, uid } = statSync(`/proc/${pid}/exe`, { throwIfNoEntry: false }) ?? {};
  const changesUser = (mode & SET_USER_ID) !== 0 && ![0, uid].includes(process.geteuid?.());
  return changesUser ? readLink(`/proc/${pid}/exe`) : undefined;
}

export class Supervision implements Observer {
  readonly confinement: Confinement;
  readonly #tell: (notice: Notice) => void;
  readonly #family: Family = new Family(this);
  readonly #timeline: Timeline;
  readonly #turns: Turns;
  readonly #timedReads: TimedReads;
  readonly #kernelTimers: KernelTimers;
  readonly #connections: Connections;
  readonly #terminals: Terminals;
  readonly #random: SeededRandom | undefined;
  readonly #prover: RestProver;
  readonly #traps = new Map<number, Trap[]>();
  readonly #pid: number;
  /** When each open question must be answered. */
  #deadlines: number[] = [];
  #hasStarted: boolean = false;

  /** Throws if the process cannot be traced. */
  constructor(forked: Forked, { startTime, seed, ownSocket }: Settings, tell: (notice: Notice) => void) {
    const { processes, threads } = this.#family;
    const timeline = new Timeline(startTime);
    this.#tell = tell;
    this.#pid = forked.pid;
    this.#timeline = timeline;
    // Stopping at each read is slow. Where time flows, a timeout that is missed only means that it is waited for.
    this.#timedReads = new TimedReads(timeline, timeline.flows ? [{ arg: 0, from: 0, to: 2 }] : []);
    this.#kernelTimers = new KernelTimers(timeline, processes);
    this.#connections = new Connections(processes, ownSocket, !timeline.flows);
    this.#random = seed === undefined ? undefined : new SeededRandom(seed);
    this.#family.seize(forked.pid);
    this.#terminals = new Terminals(forked, processes);
    this.#prover = new RestProver(threads, this.#terminals);
    this.#turns = new Turns(timeline, threads, this.#prover, (microseconds) => this.nudgeClock(microseconds));
    const parts = [
      this.#random,
      new Sleeps(timeline, this.#turns),
      this.#timedReads,
      this.#kernelTimers,
      this.#connections,
      this.#terminals,
      this.#turns,
    ];
    const traps = [
      ...parts.flatMap((part) => part?.traps ?? []),
      ...clockTraps(timeline),
      { number: SYS_PTRACE, handle: (call: Call) => this.#refuseDebugger(call) },
    ];
    for (const trap of traps) getOrCreate(this.#traps, trap.number, () => []).push(trap);
    this.confinement = { filter: compileFilter(traps), hasFixedAddresses: seed !== undefined };
  }

  /** Whether the tracer should look at the program again very soon. */
  get isUrgent(): boolean {
    return this.#deadlines.length > 0 || this.#turns.hasParked;
  }

  get isGone(): boolean {
    return this.#family.threads.size === 0;
  }

  /** The real time until a timer runs by itself. */
  get idleMs(): number {
    return this.#timeline.flows ? this.#timeline.nextTimerMs - this.#timeline.nowMs : Infinity;
  }

  ask(): void {
    this.#deadlines.push(uptimeMs() + LONGEST_QUESTION_MS);
  }

  move(position: Position): void {
    this.#timeline.moveTo(position);
    this.#publishTime();
    this.#timeline.runDue(true);
  }

  nudgeClock(microseconds: number): void {
    this.#timeline.nudge(microseconds);
    this.#publishTime();
  }

  /**
   * Runs timers, passes the turn on and answers questions. `serveStops` handles all pending stops, and returns whether there was
   * one. Returns whether there is more to do at once.
   */
  proceed(serveStops: () => boolean): boolean {
    const hasActed = this.#timeline.runDue() || this.#turns.releaseOverdue();
    const proof = !hasActed && this.isUrgent && this.#prover.prove();
    const hasStopped = proof === true && serveStops();
    const isQuiet = proof === true && !hasStopped && !this.#isTurnHeldUpByOutput;
    const hasWoken = isQuiet && (this.#turns.passOn() || this.#timeline.runDue(true) || this.#turns.endNap());
    const isAsleep = isQuiet && !hasWoken && this.#hasStarted;
    if (this.#deadlines[0] !== undefined && (isAsleep || uptimeMs() >= this.#deadlines[0])) this.#answer(isAsleep);
    return hasActed || hasStopped || proof === 'again';
  }

  onStop(thread: TracedThread): void {
    this.#prover.forget(thread);
  }

  onCall(call: Call): void {
    if (!this.#traps.get(call.number)?.some((trap) => trap.handle(call))) call.pass();
  }

  onResume(thread: TracedThread, goOn: () => void): void {
    this.#turns.resume(thread, goOn);
  }

  onNewThread(thread: TracedThread): void {
    this.#turns.giveTo(thread);
  }

  onFork(child: TracedProcess): void {
    publish(child, this.#timeline);
  }

  onExec(call: Call): void {
    const { process, thread } = call;
    this.#hasStarted = true;
    this.#kernelTimers.forget(process, 'exec');
    process.isStub = readText(`/proc/${process.pid}/cmdline`)?.includes('/dist/stub.cjs\0') === true;
    const privileged = privilegedProgramOf(process);
    if (privileged) this.onFault(`${quote(privileged)} is setuid, and gains no rights while it is traced.`);
    if (!call.is64Bit) {
      process.obstacle = thread.describe('is a 32-bit program');
    } else if (!patchVdso(process, this.#timeline)) {
      this.onFault(thread.describe('has a vDSO that ttysnap cannot change'));
    }
    if (call.is64Bit) this.#random?.seedStart(process);
    else if (this.#random) this.onFault(thread.describe('is a 32-bit program, which cannot be seeded'));
  }

  onThreadGone(thread: TracedThread): void {
    this.#timeline.cancel(thread.timer);
    this.#turns.forget(thread);
  }

  onExit(process: TracedProcess): void {
    this.#kernelTimers.forget(process, 'exit');
    if (this.isGone) this.#terminals.release();
  }

  onFault(reason: string): void {
    this.#tell({ name: 'fault', reason });
  }

  /** Whether a write has to wait for room depends on when the test reads, so it does not end a turn. */
  get #isTurnHeldUpByOutput(): boolean {
    const { holder } = this.#turns;
    return holder !== undefined && this.#terminals.isWrittenToBy(holder, this.#prover.syscallOf(holder));
  }

  #publishTime(): void {
    for (const process of this.#family.processes) publish(process, this.#timeline);
  }

  #refuseDebugger(call: Call): false {
    this.onFault(call.thread.describe('uses ptrace, as a debugger does, and a process can have only one tracer'));
    return false;
  }

  #findObstacle(): string | undefined {
    for (const thread of this.#family.threads) {
      const obstacle = thread.process.obstacle ?? this.#timedReads.obstacleOf(thread, this.#prover.syscallOf(thread));
      if (obstacle) return obstacle;
    }
    return this.#terminals.obstacle;
  }

  #answer(isAsleep: boolean): void {
    if (!isAsleep) {
      this.#prover.countCpu();
      this.#terminals.flush();
    }
    const report: Report = {
      isAsleep,
      hasEnded: ![...this.#family.processes].some(({ pid }) => pid === this.#pid),
      hasUnreadInput: this.#terminals.hasUnreadInput,
      cpuMs: this.#prover.cpuMs,
      nextTimerMs: this.#timeline.nextTimerMs,
      obstacle: isAsleep ? this.#findObstacle() : undefined,
      outside: isAsleep ? this.#connections.survey() : undefined,
    };
    for (const _ of this.#deadlines.splice(0)) this.#tell({ name: 'report', report });
  }
}
