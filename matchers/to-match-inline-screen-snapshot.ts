import { normalizeGolden } from '../src/format/golden-parse.js';
import { isString } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { snapshot, type SnapshotOptions } from './support/snapshot.js';

export const toMatchInlineScreenSnapshot: Matcher<[(string | SnapshotOptions)?, string?]> = (
  call,
  received,
  first,
  second,
) => {
  const [options, golden] = typeof first === 'string' ? [undefined, first] : [first, second];
  if (golden !== undefined) isString(golden, 'The golden');
  const stored = golden?.trim() ? normalizeGolden(golden) : undefined;
  return snapshot(call, received, '', options, (goldens) => ({
    name: 'The inline golden',
    stored,
    commit: (screen) => goldens.matchInline(screen, stored),
    abandon: () => goldens.fail(undefined),
  }));
};
