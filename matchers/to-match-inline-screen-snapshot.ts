import { expectGolden, type SnapshotOptions } from '../src/goldens/expect-golden.js';
import type { Slot } from '../src/goldens/slot.js';
import { callerOf } from '../src/goldens/storage/call-position.js';
import { ImageFiles } from '../src/goldens/storage/image-files.js';
import { InlineGoldens } from '../src/goldens/storage/inline-goldens.js';
import { normalizeGolden } from '../src/screen/golden/parse.js';
import { assertString } from '../src/support/validate.js';
import { type Goldens, type Matcher, type MatcherCall, runnerStore, scopeOf } from './support/call.js';
import { goldenSubjectOf } from './support/subject.js';

const SHARED_CALL =
  'This call has already been given another screen, as in a loop or test.each. Use toMatchScreenSnapshot there.';

/** `argumentCount` and `golden` are what the call was given when it ran. */
function inlineSlot(call: MatcherCall, goldens: Goldens, argumentCount: number, golden: string | undefined): Slot {
  const ofFile = scopeOf(call).goldens;
  ofFile.inline ??= new InlineGoldens(ofFile.loadedFile);
  const { inline } = ofFile;
  const given = golden?.trim() ? normalizeGolden(golden) : undefined;
  // Reading a stack through source maps is slow, and only a call that may be written needs it.
  const mayChange = goldens.mode === 'all' || given === undefined;
  const position = mayChange ? callerOf(call.site, goldens.testPath) : undefined;
  const taken = position && inline.takenAt(position);
  return {
    name: 'The inline golden',
    stored: taken ?? given,
    images: new ImageFiles(goldens.snapPath),
    isTaken: taken !== undefined,
    advice: taken === undefined ? undefined : SHARED_CALL,
    use: () => goldens.skipInline(),
    // Without a position, nothing can be written.
    take: (text) => (position ? inline.take(position, text) : () => {}),
    write(screen) {
      const undo = inline.stage({ position, argumentCount, golden }, screen.toString());
      goldens.joinSave(inline);
      goldens.skipInline();
      return undo;
    },
  };
}

export const toMatchInlineScreenSnapshot: Matcher<[(string | SnapshotOptions)?, string?]> = (
  call,
  received,
  ...args
) => {
  const [first, second] = args;
  const options = typeof first === 'string' ? undefined : first;
  const golden = typeof first === 'string' ? first : second;
  if (golden !== undefined) assertString(golden, 'The golden');
  const store = runnerStore(call, (goldens) => inlineSlot(call, goldens, args.length, golden));
  return expectGolden(call, goldenSubjectOf(call, received), '', options, store);
};
