// Why a screen is not its golden, and what to do about that.
import { type Content, endingWords, exitIn } from '../screen/cells/content.js';
import { drawPicture } from '../screen/render/picture.js';
import type { Session } from '../session/session.js';
import { unexpectedExitOf } from '../session/verdict/verdict.js';
import { paragraphs } from '../support/text.js';
import type { Call } from './call.js';
import type { Explanation } from './evaluate.js';
import { sidesOf } from './mismatch.js';
import { readStored, type Slot } from './slot.js';
import { explainDifference } from './view.js';

/** Whether the golden's header has the very ending that the program has had, which is then no surprise. */
function foretellsEnding(golden: Content, { exit, ending }: Session): boolean {
  const storedExit = exitIn(golden);
  if (!storedExit || !exit || ending.hidesCrash()) return false;
  return endingWords(storedExit) === endingWords(exit);
}

export function explainRejection(call: Call, slot: Slot, actual: Content, session: Session | undefined): Explanation {
  const expected = readStored(slot);
  const { updateSwitch = '-u' } = call;
  const update = slot.advice ?? `If the new screen is right, update the golden with ${updateSwitch}.`;
  if (expected && !(expected instanceof Error)) {
    const { lines, pictures, goldens } = explainDifference(call, expected, actual, slot.images);
    const what = lines.length > 0 ? lines : ['it shows the same screen, but is not written as ttysnap writes it'];
    const isEndingForetold = session !== undefined && foretellsEnding(expected, session);
    // A test whose program has crashed fails with any golden.
    const hasCrashed = session !== undefined && !isEndingForetold && unexpectedExitOf(session) !== undefined;
    return {
      lines: [`${slot.name} does not match:`, ...what.map((line) => `  ${line}`)],
      isAboutEnding: isEndingForetold,
      pictures: paragraphs(pictures ?? [], hasCrashed ? [] : update),
      goldens,
    };
  }
  const lines = expected
    ? [`${slot.name} is damaged at its line ${expected.line}: ${expected.reason}.`, update]
    : [
        `${slot.name} does not exist, and none is written in CI.`,
        `Run the test on your own machine, or with ${updateSwitch}, and commit the golden.`,
      ];
  const goldens = sidesOf(undefined, actual);
  return { lines, pictures: drawPicture(actual, { color: call.color }), goldens };
}
