import type { Claims } from '../src/goldens/claims.js';
import { expectGolden, type SnapshotOptions } from '../src/goldens/expect-golden.js';
import type { Slot } from '../src/goldens/slot.js';
import { ImageFiles } from '../src/goldens/storage/image-files.js';
import { quote } from '../src/support/text.js';
import { type Matcher, runnerStore, scopeOf, type SnapEntry } from './support/call.js';
import { goldenSubjectOf } from './support/subject.js';

function snapSlot(entry: SnapEntry, snapPath: string, claims: Claims): Slot {
  return {
    name: `The golden ${quote(entry.key)}`,
    stored: entry.stored,
    images: new ImageFiles(snapPath),
    isTaken: false,
    use: () => entry.skip(),
    take: (golden) => claims.take(entry.id, golden),
    write(screen) {
      entry.write(screen);
      return 'written by the runner';
    },
  };
}

type Args = [(string | SnapshotOptions)?, SnapshotOptions?];

export const toMatchScreenSnapshot: Matcher<Args> = (call, received, first, second) => {
  const hint = typeof first === 'string' && first !== '' ? first : undefined;
  const options = typeof first === 'string' ? second : (first ?? second);
  const store = runnerStore(call, (goldens) =>
    snapSlot(goldens.peek(hint), goldens.snapPath, scopeOf(call).goldens.claims),
  );
  return expectGolden(call, goldenSubjectOf(call, received), hint ? quote(hint) : '', options, store);
};
