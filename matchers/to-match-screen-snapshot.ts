import { quote } from '../src/support/text.js';
import type { Matcher } from './support/call.js';
import { snapshot, type SnapshotOptions } from './support/snapshot.js';

export const toMatchScreenSnapshot: Matcher<[(string | SnapshotOptions)?, SnapshotOptions?]> = (
  call,
  received,
  first,
  second,
) => {
  const [hint, options] = typeof first === 'string' ? [first || undefined, second] : [undefined, first ?? second];
  return snapshot(call, received, hint ? quote(hint) : '', options, (goldens) => {
    const entry = goldens.peek(hint);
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
  });
};
