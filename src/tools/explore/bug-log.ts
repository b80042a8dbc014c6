// The distinct bugs that a search has confirmed.
import type { Action } from '../../emulator/input/action.js';
import type { Size } from '../../session/session.js';
import { literal } from '../../support/literal.js';
import { type Fault, type Finding, signatureOf } from './finding.js';

export interface Report {
  readonly finding: Finding;
  /** Whether a fresh start reproduced the finding. An exit is reported even if not. */
  readonly isConfirmed: boolean;
  /** The largest windows in which it happens, and a `minSize` that avoids it, if it needs a small window. */
  readonly windows?: { readonly largest: readonly Size[]; readonly safe: Size } | undefined;
}

interface Entry {
  readonly report: Report;
  sightings: number;
}

const signatureOfFinding = (finding: Finding): string => signatureOf(finding, finding.run.actions.at(-1));

export class BugLog {
  readonly reports: Report[] = [];
  readonly #bySignature = new Map<string, Entry>();

  has(fault: Fault, lastAction: Action | undefined): boolean {
    return this.#bySignature.has(signatureOf(fault, lastAction));
  }

  /** Counts a finding, if its bug is known. */
  recognize(finding: Finding): Entry | undefined {
    const entry = this.#bySignature.get(signatureOfFinding(finding));
    if (entry) entry.sightings++;
    return entry;
  }

  /** `first` is the finding before it was shrunk, which may have shown it to be a known bug. */
  add(report: Report, first: Finding): Entry {
    const { finding } = report;
    const hasSameCause = (other: Entry): boolean =>
      other.report.finding.check === finding.check && literal(other.report.finding.run) === literal(finding.run);
    const known =
      this.#bySignature.get(signatureOfFinding(finding)) ?? [...this.#bySignature.values()].find(hasSameCause);
    const entry = known ?? { report, sightings: 0 };
    entry.sightings++;
    if (!known) this.reports.push(report);
    for (const each of [first, finding]) this.#bySignature.set(signatureOfFinding(each), entry);
    return entry;
  }
}
