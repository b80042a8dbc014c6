// Applies the rules for goldens to the runner's own snapshots: a failing test stores none, and each snapshot gets one
// screen per run. Snapshots that have nothing to do with a terminal are left alone.
import { notePrintedTranscripts } from '../../serializers/screen.js';
import { explainSecretIn } from '../../src/goldens/secret-in-golden.js';
import { OTHER_SCREEN } from '../../src/goldens/slot.js';
import { refuseSnapshotInTrial } from '../../src/goldens/trial.js';
import { TRANSCRIPT_HEADER } from '../../src/screen/golden/parse-transcript.js';
import { normalizeGolden } from '../../src/screen/golden/parse.js';
import { currentScope } from '../../src/session/scope.js';
import type { Session } from '../../src/session/session.js';
import { isFirstUse } from '../../src/support/shared.js';
import { invalid } from '../../src/support/validate.js';
import type { TestScope } from '../support/test-scope.js';
import { type CommonSnapshotState, idOfEntry, type MatchRequest, type QueuedSnapshot } from './snapshot-state.js';

const GOLDEN_HEADER = new RegExp(String.raw`\b(?:screen (?:v\d+ )?\d+x\d+.*\s+┌|${TRANSCRIPT_HEADER}$)`, 'm');

const TRANSCRIPT_HEADERS = new RegExp(`${TRANSCRIPT_HEADER}$(?<!│.*)`, 'gm');

const WRITES = ['added', 'updated'] as const;
type Write = (typeof WRITES)[number];

/** What a runner counts for its summary. */
export interface WriteCounts {
  read(write: Write, request: MatchRequest): number;
  takeBack(write: Write, request: MatchRequest): void;
}

/** The effect of one snapshot call on the snapshot state. */
interface Taken {
  readonly result: ReturnType<CommonSnapshotState['match']>;
  readonly id: string;
  /** The snapshot's current text. */
  readonly text: string;
  /** The snapshot's text before this run. */
  readonly storedText: string;
  /** Set only if the snapshot was written. */
  readonly undo: (() => void) | undefined;
}

function whyNotStorable(text: string, sessions: readonly Session[]): string | undefined {
  const secrets = sessions.flatMap(({ options }) => options.secrets ?? []);
  const ofMount = GOLDEN_HEADER.test(text) ? sessions.find((each) => each.whyNotStorable)?.whyNotStorable : undefined;
  return ofMount ?? explainSecretIn(text, secrets)?.join('\n');
}

class PlainSnapshots {
  readonly #state: CommonSnapshotState;
  readonly #counts: WriteCounts;
  readonly #match: CommonSnapshotState['match'];
  readonly #storedData: CommonSnapshotState['_snapshotData'];

  constructor(state: CommonSnapshotState, counts: WriteCounts) {
    this.#state = state;
    this.#counts = counts;
    this.#match = state.match.bind(state);
    this.#storedData = { ...state._snapshotData };
  }

  match(request: MatchRequest): Taken['result'] {
    refuseSnapshotInTrial();
    const { value: taken, sessions } = notePrintedTranscripts(() => this.#take(request));
    const scope = currentScope() as TestScope | undefined;
    if (!scope || !taken.result.pass) return taken.result;
    if (scope.hasTerminals || GOLDEN_HEADER.test(taken.text)) this.#applyRules(scope, taken);
    // One snapshot may hold several transcripts, which are printed in this order.
    const storedEndings = Array.from(taken.storedText.matchAll(TRANSCRIPT_HEADERS), ([header]) =>
      header.slice('transcript '.length),
    );
    for (const [index, session] of sessions.entries()) session.noteGolden(storedEndings[index]);
    return taken.result;
  }

  #applyRules(scope: TestScope, { id, text, undo }: Taken): void {
    if (!scope.mayRecordGoldens) return undo?.();
    const refusal = undo && whyNotStorable(text, scope.visibleSessions);
    if (refusal) {
      undo();
      throw invalid(refusal);
    }
    if (undo) scope.onRollBack(undo);
    if (!undo && this.#state._updateSnapshot !== 'all') return;
    const giveBack = scope.goldens.claims.take(id, normalizeGolden(text));
    if (!giveBack) throw invalid(OTHER_SCREEN);
    scope.onRollBack(giveBack);
  }

  #take(request: MatchRequest): Taken {
    const countsBefore = WRITES.map((write) => this.#counts.read(write, request));
    const result = this.#match(request);
    const write = WRITES.find((each, index) => this.#counts.read(each, request) !== countsBefore[index]);
    const { testId, testIdentity, isInline, inlineSnapshot, rawSnapshot } = request;
    // The undo function lives until the file ends, so it must not retain the received value, which may hold a terminal.
    return this.#describe({ testId, testIdentity, isInline, inlineSnapshot, rawSnapshot }, result, write);
  }

  #describe(request: MatchRequest, result: Taken['result'], write: Write | undefined): Taken {
    const { text, restore } = this.#isEntry(request) ? this.#entryAt(result.key) : this.#lastQueued(request, write);
    const undo = (written: Write): void => {
      restore();
      this.#counts.takeBack(written, request);
    };
    const id = request.rawSnapshot?.file ?? idOfEntry(this.#state, result.key);
    const storedText = this.#isEntry(request)
      ? this.#storedData[result.key]
      : (request.inlineSnapshot ?? request.rawSnapshot?.content);
    return { result, id, text, storedText: storedText ?? '', undo: write && (() => undo(write)) };
  }

  #isEntry({ isInline, rawSnapshot }: MatchRequest): boolean {
    return !isInline && !rawSnapshot;
  }

  #entryAt(key: string): { text: string; restore: () => void } {
    const data = this.#state._snapshotData;
    const restore = (): void => {
      if (this.#storedData[key] === undefined) delete data[key];
      else data[key] = this.#storedData[key];
    };
    return { text: data[key] ?? '', restore };
  }

  #lastQueued(request: MatchRequest, write: Write | undefined): { text: string; restore: () => void } {
    // The runner replaces these arrays when it retries a test.
    const queue = (): QueuedSnapshot[] =>
      (request.isInline ? this.#state._inlineSnapshots : this.#state._rawSnapshots) ?? [];
    const queued = write && queue().at(-1);
    const restore = (): void => {
      if (queued && queue().includes(queued)) queue().splice(queue().indexOf(queued), 1);
    };
    return { text: queued?.snapshot ?? request.inlineSnapshot ?? request.rawSnapshot?.content ?? '', restore };
  }
}

export function watchPlainSnapshots(state: CommonSnapshotState, counts: WriteCounts): void {
  if (!isFirstUse(state, 'snapshots')) return;
  const snapshots = new PlainSnapshots(state, counts);
  state.match = function match(request) {
    if (!request.isInline || request.error) return snapshots.match(request);
    // The runner finds an inline snapshot's call in a stack of ten frames, so our own frames must not fill that stack.
    const error = new Error('snapshot');
    Error.captureStackTrace(error, match);
    return snapshots.match({ ...request, error });
  };
}
