// Shrinks a finding, looks for the largest window that has it, and plays it once more with patience.
import type { Size } from '../../session/session.js';
import { findBoundary } from './boundary.js';
import type { Report } from './bug-log.js';
import { type Finding, isSameFault } from './finding.js';
import type { Run } from './options.js';
import type { Purpose } from './patience.js';
import { shrink } from './shrink.js';

export interface Stage {
  readonly home: Size;
  readonly least: Size;
  play(run: Run, purpose: Purpose): Promise<Finding | undefined>;
  /** Called with the shortest finding so far. */
  suspect(finding: Finding): void;
}

/** Returns undefined if the finding does not come again. */
export async function verify(found: Finding, stage: Stage): Promise<Report | undefined> {
  async function playAgain(run: Run): Promise<Finding | undefined> {
    const finding = await stage.play(run, 'shrink');
    return finding && isSameFault(finding, found) ? finding : undefined;
  }
  let shortest = found;
  stage.suspect(found);
  for await (const shorter of shrink(found, (actions) => playAgain({ actions }))) {
    shortest = shorter;
    stage.suspect(shorter);
  }
  const boundary = await findBoundary(shortest.run, stage, playAgain);
  const windows = boundary?.needsOnlyAChange === false ? boundary : undefined;
  for (const { run } of new Set([windows?.found ?? shortest, shortest, found])) {
    const finding = await stage.play(run, 'confirm');
    if (finding) return { finding, isConfirmed: true, windows };
  }
  // An exit is reported even unconfirmed, since waiting longer could not have undone it.
  return shortest.check === 'exit' ? { finding: shortest, isConfirmed: false } : undefined;
}
