// All use of Jest's snapshot state. Its own matchers call `dontThrow()`, which would let a test run on after a
// wrong screen, so we call the state as they do.
import { invalid } from '../../src/support/validate.js';
import type { Goldens } from '../support/call.js';

interface SnapshotState extends Record<'added' | 'matched' | 'unmatched' | 'updated', number> {
  readonly _updateSnapshot: Goldens['mode'];
  readonly _snapshotData: Record<string, string | undefined>;
  readonly _counters: Map<string, number>;
  /** From 30.5, this lets a retry take back what the failed attempt counted. */
  _incrementSnapshotCount?(status: string, testIdentity: unknown): void;
  match(options: object): { pass: boolean };
  fail(testName: string, received: unknown, key: undefined, testIdentity: unknown): void;
}

interface Context {
  readonly snapshotState?: SnapshotState;
  readonly testPath: string;
  readonly testFailing?: boolean;
  readonly currentTestName?: string;
  readonly currentConcurrentTestName?: () => string | undefined;
  readonly currentTestIdentity?: () => unknown;
}

export function jestGoldens(context: Context, site: Error): Goldens {
  const { snapshotState: state, testPath, testFailing } = context;
  const test = context.currentConcurrentTestName?.() ?? context.currentTestName;
  if (!state || test === undefined) throw invalid('A screen snapshot can only be taken by expect() inside a test.');
  const testIdentity = context.currentTestIdentity?.();
  const nameFor = (hint: string | undefined): string => (hint ? `${test}: ${hint}` : test);
  return {
    mode: testFailing ? 'none' : state._updateSnapshot,
    testPath,
    peek(hint) {
      const number = (state._counters.get(nameFor(hint)) ?? 0) + 1;
      // Jest 30 spells out line breaks in a key.
      const keys = [nameFor(hint), nameFor(hint).replaceAll('\r', '\\r').replaceAll('\n', '\\n')].map(
        (name) => `${name} ${number}`,
      );
      return { key: keys[0]!, stored: state._snapshotData[keys[0]!] ?? state._snapshotData[keys[1]!] };
    },
    match: (received, hint) =>
      state.match({ testName: nameFor(hint), testIdentity, testFailing, received, isInline: false }).pass,
    matchInline(received, stored) {
      const inlineSnapshot = stored && `\n${stored}\n`;
      return state.match({
        testName: test,
        testIdentity,
        testFailing,
        received,
        isInline: true,
        inlineSnapshot,
        error: site,
      }).pass;
    },
    fail: (hint) => state.fail(nameFor(hint), undefined, undefined, testIdentity),
    count: (status) =>
      state._incrementSnapshotCount ? state._incrementSnapshotCount(status, testIdentity) : void state[status]++,
  };
}
