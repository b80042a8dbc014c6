// When a wait ends. These functions are pure: `wait.ts` makes the observations and carries out the decisions.
import type { SettleCheck } from './settle-tracker.js';

/**
 * - `first-match`: as soon as the test holds.
 * - `match-then-settle`: once it has held, and the subject has then settled or has gone on moving for a grace.
 * - `lasting-match`: when it holds on a settled subject, or has held throughout a grace.
 * - `recurring-match`: as `lasting-match`, but once it has held twice, a gap leaves the grace running.
 * - `settled-match`: when it holds on a settled subject. There is no grace.
 */
export type Until = 'first-match' | 'match-then-settle' | 'lasting-match' | 'recurring-match' | 'settled-match';

export interface WaitLimits {
  readonly until: Until;
  readonly settleMs: number;
  /** How long the wait may take. */
  readonly allowedMs: number;
}

interface Progress {
  /** How often the test has gone from failing to holding. */
  readonly appearances: number;
  /** The reading of the quiet timer at which the grace began, once it has. */
  readonly graceStartMs: number | undefined;
}

/** The test does not hold, and there is nothing to fall back on. */
export interface Searching extends Progress {
  readonly name: 'searching';
}

/** The test holds of `match`, or if it has `lapsed`, held of it last. Only `match-then-settle` keeps such a match. */
export interface Matched<Value> extends Progress {
  readonly name: 'holding' | 'lapsed';
  readonly match: Value;
}

export type WaitState<Value> = Searching | Matched<Value>;

export const START: Searching = { name: 'searching', appearances: 0, graceStartMs: undefined };

/** What one look at the subject has shown. */
export interface Look<Value> {
  readonly value: Value;
  /** Whether the test holds of it. */
  readonly holds: boolean;
  /** The program has exited or the terminal is closed, so nothing will change again. */
  readonly isFinal: boolean;
  readonly isOutOfTime: boolean;
  /** The subject has not changed for the whole window, however busy the program was. */
  readonly isUnchangedForWindow: boolean;
}

/** What a check for settling has shown. */
export interface Settling {
  readonly check: SettleCheck;
  /** The reading of the quiet timer. */
  readonly quietMs: number;
  /** A grace runs only once something has been shown and all input has been sent. */
  readonly hasStarted: boolean;
}

export type Decision<Value> =
  | { readonly action: 'succeed'; readonly value: Value }
  | { readonly action: 'fail'; readonly reason: 'over' | 'timeout' }
  /** Look again at the next event, or after this long. */
  | { readonly action: 'pause'; readonly state: WaitState<Value>; readonly ms: number };

export type LookDecision<Value> =
  Decision<Value> | { readonly action: 'check-settling'; readonly state: Matched<Value> };

/** A grace lasts this long, or three windows if that is longer. */
const SHORTEST_GRACE_MS = 500;

export function needsSettling({ until, settleMs }: WaitLimits): boolean {
  const endsAtFirstMatch = until === 'first-match' || (until === 'match-then-settle' && settleMs === 0);
  return !endsAtFirstMatch;
}

const isBlinking = ({ appearances }: Progress): boolean => appearances > 1;

function nextState<Value>(until: Until, state: WaitState<Value>, look: Look<Value>): WaitState<Value> {
  const { appearances, graceStartMs } = state;
  if (look.holds) {
    const isNew = state.name !== 'holding';
    return { name: 'holding', match: look.value, appearances: appearances + Number(isNew), graceStartMs };
  }
  if (until === 'match-then-settle' && state.name !== 'searching') return { ...state, name: 'lapsed' };
  const keepsGrace = until === 'recurring-match' && isBlinking(state);
  return { name: 'searching', appearances, graceStartMs: keepsGrace ? graceStartMs : undefined };
}

/** Whether a match that has not settled is good enough when time has run out. */
function passesAtTimeout<Value>(limits: WaitLimits, state: Matched<Value>, look: Look<Value>): boolean {
  if (limits.until === 'match-then-settle' || look.isUnchangedForWindow) return true;
  const isInGrace = state.graceStartMs !== undefined;
  return isInGrace && limits.allowedMs >= SHORTEST_GRACE_MS;
}

export function afterLook<Value>(limits: WaitLimits, before: WaitState<Value>, look: Look<Value>): LookDecision<Value> {
  const state = nextState(limits.until, before, look);
  if (state.name === 'searching') {
    if (look.isFinal) return { action: 'fail', reason: 'over' };
    if (look.isOutOfTime) return { action: 'fail', reason: 'timeout' };
    return { action: 'pause', state, ms: Infinity };
  }
  const success = { action: 'succeed', value: state.match } as const;
  if (look.isFinal || !needsSettling(limits)) return success;
  if (!look.isOutOfTime) return { action: 'check-settling', state };
  return passesAtTimeout(limits, state, look) ? success : { action: 'fail', reason: 'timeout' };
}

export function afterSettleCheck<Value>(
  limits: WaitLimits,
  state: Matched<Value>,
  settling: Settling,
): Decision<Value> {
  const { check, quietMs, hasStarted } = settling;
  if (check.isSettled) return { action: 'succeed', value: state.match };
  if (limits.until === 'settled-match' || !hasStarted) return { action: 'pause', state, ms: check.retryInMs };

  const graceStartMs = state.graceStartMs ?? quietMs;
  // A marker that blinks gets a second grace to come back in, so that the result does not depend on its phase.
  const graceCount = state.name === 'lapsed' && isBlinking(state) ? 2 : 1;
  const graceMs = graceCount * Math.max(SHORTEST_GRACE_MS, limits.settleMs * 3);
  const graceLeftMs = graceStartMs + graceMs - quietMs;
  if (graceLeftMs <= 0) return { action: 'succeed', value: state.match };
  return { action: 'pause', state: { ...state, graceStartMs }, ms: Math.min(check.retryInMs, graceLeftMs) };
}
