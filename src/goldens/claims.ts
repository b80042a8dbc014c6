// Ensures that each golden gets only one screen per run. The workers of a run coordinate through an append-only log for
// each golden.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, writeFailure } from '../support/errors.js';
import { toLine } from '../support/ndjson.js';
import { load } from '../support/package.js';
import { CLAIMS_EXTENSION, runFolder, runFolderPath } from './run-folder.js';

/** Which screen each golden gets in this run. An `id` names one golden. */
export interface Claims {
  isSettledOn(id: string, golden: string): boolean;
  /** Claims a golden for a screen, and returns an undo function. Returns undefined if another screen came first. */
  take(id: string, golden: string): (() => void) | undefined;
}

/** Who claims goldens: one execution of a test file. */
export interface Claimant {
  readonly holder: string;
  readonly execution: string;
}

export interface LoggedClaim extends Claimant {
  /** The hash of the screen. */
  readonly digest: string;
  /** Cancels an earlier claim, whose test failed or which lost to another screen. */
  readonly isWithdrawal?: true;
}

/** The winning claim, which is the first. In watch mode, rerunning a test file starts a new round. */
export function winnerOf(log: readonly LoggedClaim[]): LoggedClaim | undefined {
  let round: LoggedClaim[] = [];
  for (const claim of log) {
    const isRerun = round.some(({ holder, execution }) => holder === claim.holder && execution !== claim.execution);
    if (isRerun) round = [];
    if (!claim.isWithdrawal) {
      round.push(claim);
      continue;
    }
    const index = round.findLastIndex((each) => each.execution === claim.execution && each.digest === claim.digest);
    if (index >= 0) round.splice(index, 1);
  }
  return round[0];
}

function digestOf(text: string): string {
  const { createHash } = load('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

const logNameOf = (id: string): string => digestOf(id) + CLAIMS_EXTENSION;

function readLog(id: string): LoggedClaim[] {
  const path = join(runFolderPath(), logNameOf(id));
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line) as LoggedClaim);
}

function appendToLog(id: string, claim: LoggedClaim): void {
  try {
    appendFileSync(join(runFolder(), logNameOf(id)), toLine(claim));
  } catch (error) {
    throw writeFailure(
      `No golden is written, since the output folder cannot be: ${messageOf(error)}. Set TTYSNAP_OUTPUT_DIR to another.`,
    );
  }
}

export class RunClaims implements Claims {
  readonly #claimant: Claimant;
  /** The goldens that this execution has claimed. For any other golden, the log may be from an earlier round. */
  readonly #claimedIds = new Set<string>();

  constructor(claimant: Claimant) {
    this.#claimant = claimant;
  }

  isSettledOn(id: string, golden: string): boolean {
    return this.#claimedIds.has(id) && winnerOf(readLog(id))?.digest === digestOf(golden);
  }

  take(id: string, golden: string): (() => void) | undefined {
    const claim = { ...this.#claimant, digest: digestOf(golden) };
    const withdraw = (): void => appendToLog(id, { ...claim, isWithdrawal: true });
    appendToLog(id, claim);
    this.#claimedIds.add(id);
    if (this.isSettledOn(id, golden)) return withdraw;
    withdraw();
    return undefined;
  }
}
