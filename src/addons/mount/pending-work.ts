// The timers, immediates and I/O that mounted components have under way. There is no process to probe, so this takes
// the place of /proc. It reads private fields of Node's timers, since nothing public tells when one is due.
import { AsyncResource, createHook } from 'node:async_hooks';
import type { Activity } from '../../process/activity-probe.js';
import { isOwnTimer, now } from '../../support/clock.js';
import { type Shape, withShape } from '../../support/shape.js';
import { LONGEST_CHILD_MS } from '../clock/program-clock.js';
import { clearTimeout, setTimeout } from '../clock/real-time.js';
import { currentOrigin, type Origin, type Owner, setOrigin } from './origin.js';
import { REACT_TASK } from './react-tasks.js';

interface Resource {
  readonly _destroyed?: boolean;
  readonly _idleStart?: number;
  readonly _idleTimeout?: number;
  readonly _repeat?: number | null;
  _onTimeout?: Callback;
  _onImmediate?: Callback;
  hasRef?(): boolean | undefined;
}

type Callback = (this: unknown, ...args: unknown[]) => unknown;
type Kind = 'timer' | 'immediate' | 'disk' | 'request' | 'handle';

interface Work {
  readonly type: string;
  readonly kind: Kind;
  readonly resource: Resource;
  /** Nobody's, if the test made it. */
  readonly origin: Origin | undefined;
  readonly createdAt: number;
}

/** A timer this short belongs to the handling of an event, as a library's throttle does. */
export const SHORT_TIMER_MS = 40;

/** Some requests never call back, such as the synchronous ones of node:crypto. */
const LONGEST_SILENT_REQUEST_MS = 1000;

/** What the component has to do. `timer` is a short one, which ends soon by itself. */
export type Backlog = 'immediate' | 'disk' | 'timer';

function kindOf(type: string, resource: Resource): Kind | undefined {
  if (type === 'Timeout') return 'timer';
  if (type === 'Immediate') return 'immediate';
  if (resource instanceof AsyncResource || type === 'SIGNALWRAP') return undefined;
  if (/^FSREQ|CLOSEREQ$/.test(type)) return 'disk';
  if (typeof resource.hasRef === 'function') return 'handle';
  return /REQ|WRAP$|^ZLIB$/.test(type) ? 'request' : undefined;
}

function isOver({ kind, resource, createdAt }: Work): boolean {
  if (kind === 'timer' || kind === 'immediate') return resource._destroyed === true || isOwnTimer(resource);
  return kind === 'handle' ? resource.hasRef?.() === undefined : now() - createdAt > LONGEST_SILENT_REQUEST_MS;
}

const TIMER_SHAPE: Shape<Resource> = {
  _destroyed: 'boolean',
  _idleStart: 'number',
  _idleTimeout: 'number',
  _onTimeout: 'function',
};

/** What to add to the start of a timer, which is on Node's own clock, to get a time on ours. */
function timerClockOffset(): number {
  const timer = setTimeout(() => {}, 1);
  const { _idleStart: start = 0 } = withShape(timer, TIMER_SHAPE, 'Node');
  clearTimeout(timer);
  return now() - start;
}

const isShortTimer = ({ kind, resource }: Work, longestMs: number): boolean =>
  kind === 'timer' && !resource._repeat && (resource._idleTimeout ?? 0) <= longestMs;

/** Has what a timer throws fail its component, and not the worker. */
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
  readonly #work = new Map<number, Work>();
  #clockOffset: number = 0;
  #sizeAfterSweep: number = 0;
  readonly #hook = createHook({
    init: (id, type, _trigger, resource) => this.#note(id, type, resource),
    after: (id) => {
      const kind = this.#work.get(id)?.kind;
      if (kind === 'disk' || kind === 'request') this.#work.delete(id);
    },
  });

  get openCount(): number {
    return this.#open.size;
  }

  open(owner: Owner): void {
    if (this.#open.size === 0) this.#clockOffset = timerClockOffset();
    this.#open.add(owner);
    this.#hook.enable();
  }

  /** Cancels the timers that no open component can need. One that is unref'd may be a library's own housekeeping. */
  close(owner: Owner): void {
    this.#open.delete(owner);
    for (const [id, { kind, resource, origin }] of this.#work) {
      if (!origin || !this.isOrphaned(origin)) continue;
      const isLeftTimer = kind === 'timer' && origin.starter && resource.hasRef?.() && !isOwnTimer(resource);
      if (isLeftTimer) clearTimeout(resource as unknown as NodeJS.Timeout);
      this.#work.delete(id);
    }
    if (this.#open.size > 0) return;
    this.#hook.disable();
    this.#work.clear();
  }

  /** Whether all components that some code may work for are closed. */
  isOrphaned({ owners }: Origin): boolean {
    return owners === 'all' ? this.#open.size === 0 : !owners.some((owner) => this.#open.has(owner));
  }

  /** What is left of the work that an event has set off. */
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

  /** How long it is until one of the component's own timers is due that does not repeat. */
  nextTimeoutMs(owner: Owner, setSince: number): number | undefined {
    const own = this.#workOf(owner).filter(
      ({ origin, createdAt }) => origin?.starter === owner && createdAt >= setSince,
    );
    const timeouts = own.filter(({ kind, resource }) => kind === 'timer' && !resource._repeat && resource.hasRef?.());
    const dueAt = timeouts.reduce((first, { resource }) => Math.min(first, this.#dueAt(resource)), Infinity);
    return dueAt === Infinity ? undefined : dueAt - now();
  }

  hasChildSince(owner: Owner, time: number): boolean {
    const children = this.#workOf(owner).filter(
      ({ type, origin }) => type === 'PROCESSWRAP' && origin?.starter === owner,
    );
    return children.some(({ createdAt, resource }) => createdAt >= time && resource.hasRef?.());
  }

  /** How long the short timers that are now set still take. */
  shortTimerMs(owner: Owner, longestTimerMs: number): number {
    const timers = this.#workOf(owner).filter((work) => work.origin?.starter && isShortTimer(work, longestTimerMs));
    return timers.reduce((longest, { resource }) => Math.max(longest, this.#dueAt(resource) - now()), 0);
  }

  stateOf(owner: Owner, horizonMs: number | undefined): Activity['state'] {
    const all = this.#workOf(owner);
    const time = now();
    const isDue = (work: Work, by: number): boolean => work.kind === 'timer' && this.#dueAt(work.resource) <= by;
    const isRunnable = (work: Work): boolean => work.kind === 'immediate' || work.kind === 'disk' || isDue(work, time);
    if (all.some((work) => work.origin?.starter && isRunnable(work))) return 'busy';
    if (horizonMs === undefined) return 'unknown';
    function mayWake(work: Work): boolean {
      if (work.kind === 'timer') return isDue(work, time + (horizonMs ?? 0));
      return work.kind !== 'handle' || work.resource.hasRef?.() === true;
    }
    // A request may go over a connection that something else has opened, as one of fetch() does.
    const hasConnection = process.getActiveResourcesInfo().includes('TCPSocketWrap');
    return hasConnection || all.some(mayWake) ? 'unknown' : 'idle';
  }

  /** What outside the component may be about to answer it. The text completes the sentence "The program …". */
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

  #dueAt({ _idleStart: start = 0, _idleTimeout: delayMs = 0 }: Resource): number {
    return this.#clockOffset + start + delayMs;
  }

  #workOf(owner: Owner): Work[] {
    this.#sweep();
    return [...this.#work.values()].filter(
      ({ origin }) => !origin || origin.owners === 'all' || origin.owners.includes(owner),
    );
  }

  #sweep(): void {
    for (const [id, work] of this.#work) {
      if (isOver(work)) this.#work.delete(id);
    }
    this.#sizeAfterSweep = this.#work.size;
  }

  /** React does the work of all its trees in one immediate, whoever asked for it first. So an immediate is for all. */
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

  #note(id: number, type: string, resource: Resource): void {
    const origin = this.#originFor(type);
    if (origin) setOrigin(resource, origin);
    const kind = type === 'PROMISE' || type === 'TickObject' ? undefined : kindOf(type, resource);
    if (!kind) return;
    const work = { type, kind, resource, origin, createdAt: now() };
    // When the test itself changes a component's state, the throttle that delays the paint is nobody's.
    if (!origin && !isShortTimer(work, SHORT_TIMER_MS)) return;
    if (origin?.starter && kind === 'timer') guardCallback(resource, '_onTimeout', origin.starter);
    if (origin?.starter && kind === 'immediate') guardCallback(resource, '_onImmediate', origin.starter);
    if (this.#work.size > this.#sizeAfterSweep * 2 + 256) this.#sweep();
    this.#work.set(id, work);
  }
}
