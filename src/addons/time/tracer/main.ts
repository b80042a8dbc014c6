// The tracer's thread, which serves all traced programs of a process. It polls, because a thread that blocks in
// `waitpid` could neither take an order nor be ended.
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { readText } from '../../../process/linux/proc.js';
import { messageOf } from '../../../support/errors.js';
import { type Addressed, type Channel, type Notice, type Order, uptimeMs } from '../messages.js';
import { serveStops } from './family.js';
import { TRACE_ACTION } from './filter.js';
import { muteStopSignals, syscall, syscallWithThird } from './libc.js';
import { Supervision } from './supervision.js';

const SYS = { prctl: 157, seccomp: 317 };
const PR_SET_TIMERSLACK = 29;
const SECCOMP_GET_ACTION_AVAIL = 2;
/** The gap between two looks is this share of the time since anything has happened, within these limits. */
const GAP = { share: 1 / 8, shortestMs: 0.015, longestUrgentMs: 0.1, longestMs: 1 };

const { port, bell } = workerData as Channel;
const programs = new Map<number, Supervision>();
const released = new Set<number>();

function assertKernelIsFit(): void {
  if (syscallWithThird(SYS.seccomp, SECCOMP_GET_ACTION_AVAIL, 0, Uint32Array.of(TRACE_ACTION)) !== 0) {
    throw new Error('this system has no seccomp filters');
  }
  const timesScheduled = Number(readText('/proc/self/schedstat')?.split(' ')[2]);
  if (!(timesScheduled > 0)) throw new Error('this kernel keeps no scheduler statistics');
}

function attach({ id, forked, settings }: Addressed<Order & { name: 'attach' }>): void {
  const tell = (notice: Notice): void => port.postMessage({ ...notice, id });
  try {
    assertKernelIsFit();
    muteStopSignals();
    const program = new Supervision(forked, settings, tell);
    programs.set(id, program);
    tell({ name: 'attached', confinement: program.confinement });
  } catch (error) {
    tell({ name: 'refused', reason: messageOf(error) });
  }
}

function obey(order: Addressed<Order>): void {
  const program = programs.get(order.id);
  if (order.name === 'attach') attach(order);
  if (order.name === 'move') program?.move(order.position);
  if (order.name === 'nudge') program?.nudgeClock(1);
  if (order.name === 'report') program?.ask();
  if (order.name === 'release') released.add(order.id);
}

/** Returns whether there was one. */
function obeyOrders(): boolean {
  let hasObeyed = false;
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) {
    obey(next.message as Addressed<Order>);
    hasObeyed = true;
  }
  return hasObeyed;
}

function dropReleased(): void {
  for (const id of released) {
    const program = programs.get(id);
    if (program && (!program.isGone || program.isUrgent)) continue;
    programs.delete(id);
    released.delete(id);
  }
}

function gapAfter(quietMs: number): number {
  let gapMs = Infinity;
  for (const { isGone, isUrgent, idleMs } of programs.values()) {
    if (isGone && !isUrgent) continue;
    gapMs = Math.min(gapMs, quietMs * GAP.share, GAP.longestMs, isUrgent ? GAP.longestUrgentMs : idleMs);
  }
  return Math.max(gapMs, GAP.shortestMs);
}

function serve(): never {
  let rings = -1;
  let workedAt = uptimeMs();
  for (;;) {
    const ringsBefore = rings;
    rings = Atomics.load(bell, 0);
    const hasObeyed = rings !== ringsBefore && obeyOrders();
    const hasServed = serveStops();
    let hasMore = false;
    for (const program of programs.values()) hasMore = program.proceed(serveStops) || hasMore;
    dropReleased();
    if (hasObeyed || hasServed || hasMore) workedAt = uptimeMs();
    if (!hasMore) Atomics.wait(bell, 0, rings, gapAfter(uptimeMs() - workedAt));
  }
}

// By default, the kernel may add 50 µs to each of this thread's short sleeps.
syscall(SYS.prctl, PR_SET_TIMERSLACK, 1000, 0);
serve();
