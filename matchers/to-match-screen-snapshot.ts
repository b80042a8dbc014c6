import { expectGolden, type SnapshotOptions } from '../src/assert/expect-golden.js';
import type { Slot } from '../src/assert/slot.js';
import { quote } from '../src/support/text.js';
import { runnerStore, type Matcher, type SnapEntry } from './support/call.js';

function snapSlot(entry: SnapEntry): Slot {
  return {
    name: `The golden ${quote(entry.key)}`,
    stored: entry.stored,
    isTaken: false,
    isWrittenByRunner: true,
    use: () => entry.skip(),
    write(screen) {
      entry.write(screen);
      return () => entry.restore();
    },
  };
}

type Args = [(string | SnapshotOptions)?, SnapshotOptions?];

export const toMatchScreenSnapshot: Matcher<Args> = (call, received, first, second) => {
  const hint = typeof first === 'string' && first !== '' ? first : undefined;
  const options = typeof first === 'string' ? second : (first ?? second);
  const store = runnerStore(call, (goldens) => snapSlot(goldens.peek(hint)));
  return expectGolden(call, received, hint ? quote(hint) : '', options, store);
};
