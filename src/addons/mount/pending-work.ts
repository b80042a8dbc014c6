// The work that belongs to each mounted component. There is no process to probe, so this takes the place of /proc.
import type { Activity } from '../../process/activity-probe.js';
import { now } from '../../support/clock.js';
import { isTimeout, type Resource, type Work, WorkLog, workOf } from '../../support/work-log.js';
import { LONGEST_CHILD_MS } from '../clock/program-clock.js';
import { clearTimeout } from '../clock/real-time.js';
import { currentOrigin, type Origin, type Owner, setOrigin } from './origin.js';
import { REACT_TASK } from './react-tasks.js';

interface OwnedWork extends Work {
  /** Undefined if the test created the work. */
  readonly origin: Origin | undefined;
}

/** A timer this short belongs to the handling of an event, as a library's throttle does. */
export const SHORT_TIMER_MS = 40;

/** The kind of work that a component has pending. `timer` means a short timer, which soon fires by itself. */
export type Backlog = 'immediate' | 'disk' | 'timer';

const isShortTimer = ({ kind, resource }: Work, longestMs: number): boolean =>
  kind === 'timer' && !resource._repeat && (resource._idleTimeout ?? 0) <= longestMs;

/** Makes an exception in a timer's callback fail its component instead of the worker. */
function guardCallback(resource: Resource, key: '_onTimeout' | '_onImmediate', owner: Owner): void {
  const callback = resource[key];
  resource[key] = function (...args) {
    try {
      callback?.apply(this, args);
    } catch (error) {
      owner.fail(error);
    }
  };
}

export class PendingWork {
  readonly #open = new Set<Owner>();
  readonly #log = new WorkLog((type, resource) => this.#admit(type, resource), 'all', now);

  get openCount(): number {
    return this.#open.size;
  }

  open(owner: Owner): void {
    if (this.#open.size === 0) this.#log.readClock();
    this.#open.add(owner);
    this.#log.start();
  }

  /** Cancels the timers that no open component can need. An unref'd timer stays: it may be a library's housekeeping. */
  close(owner: Owner): void {
    this.#open.delete(owner);
    const isOrphan = ({ origin }: OwnedWork): boolean => origin !== undefined && this.isOrphaned(origin);
    for (const { kind, resource, origin } of this.#log.list().filter(isOrphan)) {
      if (kind === 'timer' && origin?.starter && resource.hasRef?.()) {
        clearTimeout(resource as unknown as NodeJS.Timeout);
      }
    }
    this.#log.forget(isOrphan);
    if (this.#open.size === 0) this.#log.stop();
  }

  /** Whether every component that may own the code with this origin is closed. */
  isOrphaned({ owners }: Origin): boolean {
    return owners === 'all' ? this.#open.size === 0 : !owners.some((owner) => this.#open.has(owner));
  }

  /** The kind of work that an event triggered and that is still pending. */
  backlogOf(owner: Owner, longestTimerMs: number): Backlog | undefined {
    const own = this.#workOf(owner).filter(({ origin }) => origin?.starter);
    if (own.some(({ kind }) => kind === 'immediate')) return 'immediate';
    if (own.some(({ kind }) => kind === 'disk')) return 'disk';
    return own.some((work) => isShortTimer(work, longestTimerMs)) ? 'timer' : undefined;
  }

  /** Whether the component has started something that would keep a process alive. */
  hasWorkOf(owner: Owner): boolean {
    return this.#workOf(owner).some(
      ({ origin, resource }) => origin?.starter === owner && resource.hasRef?.() !== false,
    );
  }

  /** The time until the component's next non-repeating timer, among those set since `setSince`. */
  nextTimeoutMs(owner: Owner, setSince: number): number | undefined {
    const own = this.#workOf(owner).filter(
      ({ origin, createdAt }) => origin?.starter === owner && createdAt >= setSince,
    );
    return this.#log.firstDueInMs(own.filter(isTimeout));
  }

  hasChildSince(owner: Owner, time: number): boolean {
    const children = this.#workOf(owner).filter(
      ({ type, origin }) => type === 'PROCESSWRAP' && origin?.starter === owner,
    );
    return children.some(({ createdAt, resource }) => createdAt >= time && resource.hasRef?.());
  }

  /** The time until the last of the pending short timers is due. */
  shortTimerMs(owner: Owner, longestTimerMs: number): number {
    const timers = this.#workOf(owner).filter((work) => work.origin?.starter && isShortTimer(work, longestTimerMs));
    return timers.reduce((longest, work) => Math.max(longest, this.#log.dueInMs(work)), 0);
  }

  stateOf(owner: Owner, horizonMs: number | undefined): Activity['state'] {
    const all = this.#workOf(owner);
    const isDue = (work: Work, withinMs: number): boolean =>
      work.kind === 'timer' && this.#log.dueInMs(work) <= withinMs;
    const isRunnable = (work: Work): boolean => work.kind === 'immediate' || work.kind === 'disk' || isDue(work, 0);
    if (all.some((work) => work.origin?.starter && isRunnable(work))) return 'busy';
    if (horizonMs === undefined) return 'unknown';
    function mayWake(work: Work): boolean {
      if (work.kind === 'timer') return isDue(work, horizonMs ?? 0);
      return work.kind !== 'handle' || work.resource.hasRef?.() === true;
    }
    // A request may reuse a connection that other code opened, as fetch() does.
    const hasConnection = process.getActiveResourcesInfo().includes('TCPSocketWrap');
    return hasConnection || all.some(mayWake) ? 'unknown' : 'idle';
  }

  /** Describes anything outside the component that may soon respond. It completes the sentence "The program …". */
  awaitedBy(owner: Owner, answerMs: number): string | undefined {
    const own = this.#workOf(owner).filter(({ origin }) => origin?.starter === owner);
    const ageOf = ({ createdAt }: Work): number => now() - createdAt;
    if (own.some(({ kind }) => kind === 'request')) return 'waits for the answer to a request';
    const handles = own.filter(({ kind, resource }) => kind === 'handle' && resource.hasRef?.());
    const isYoungChild = (work: Work): boolean =>
      /^(?:PROCESSWRAP|WORKER)$/.test(work.type) && ageOf(work) < LONGEST_CHILD_MS;
    if (handles.some(isYoungChild)) return 'has a child process or a worker';
    return handles.some((work) => ageOf(work) < answerMs) ? 'has a socket or a pipe open' : undefined;
  }

  #workOf(owner: Owner): OwnedWork[] {
    return this.#log.list().filter(({ origin }) => !origin || origin.owners === 'all' || origin.owners.includes(owner));
  }

  /** React works on all its trees in one immediate, whoever scheduled it. So an immediate belongs to all components. */
  #originFor(type: string): Origin | undefined {
    const parent = currentOrigin();
    const starter = parent?.starter;
    if (type === 'Immediate') return { starter, owners: 'all', isTask: true };
    const owners = parent?.owners === 'all' ? [...this.#open] : parent?.owners;
    if (type === 'Microtask' || type === REACT_TASK) {
      return { starter, owners: owners ?? [...this.#open], isTask: true };
    }
    return owners && (parent?.isTask ? { starter, owners } : parent);
  }

  #admit(type: string, resource: Resource): OwnedWork | undefined {
    const origin = this.#originFor(type);
    if (origin) setOrigin(resource, origin);
    const work = workOf(type, resource, now);
    // When the test itself changes a component's state, the throttle timer that delays the paint has no origin.
    if (!work || (!origin && !isShortTimer(work, SHORT_TIMER_MS))) return undefined;
    if (origin?.starter && work.kind === 'timer') guardCallback(resource, '_onTimeout', origin.starter);
    if (origin?.starter && work.kind === 'immediate') guardCallback(resource, '_onImmediate', origin.starter);
    return { ...work, origin };
  }
}
