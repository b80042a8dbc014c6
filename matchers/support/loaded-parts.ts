// A setup file loads for every test file of a project, and most of those use no terminal. So the setup file holds only
// the runner's hooks, and gets the rest of the plugin from here once a test has imported ttysnap.
import type { Serializer } from '../../serializers/screen.js';
import { required } from '../../src/support/collections.js';
import { shared } from '../../src/support/shared.js';
import type { watchPlainSnapshots } from '../runners/plain-snapshots.js';
import type { TtysnapMatchers } from '../types.js';
import type { assertCanFail } from './built-ins.js';
import type { Matcher } from './call.js';
import type * as verdict from './test-verdict.js';

export interface Parts extends Pick<
  typeof verdict,
  'finishLastInputs' | 'findHiddenFailure' | 'reportOn' | 'holdForDebugger'
> {
  readonly matchers: Record<keyof TtysnapMatchers, Matcher>;
  readonly screenSerializer: Serializer;
  readonly assertCanFail: typeof assertCanFail;
  readonly watchPlainSnapshots: typeof watchPlainSnapshots;
}

const state = shared<{ parts?: Parts; onLoad?: (parts: Parts) => void }>('parts of the plugin', () => ({}));

export function provideParts(parts: Parts): void {
  if (state.parts) return;
  state.parts = parts;
  state.onLoad?.(parts);
}

/** While this returns undefined, no terminal and no screen exists in this process. */
export const loadedParts = (): Parts | undefined => state.parts;

/** Runs `use` at once, or when the parts are loaded. A later call replaces a callback that is still waiting. */
export function withParts(use: (parts: Parts) => void): void {
  if (state.parts) use(state.parts);
  else state.onLoad = use;
}

export const serializerOnceLoaded: Serializer = {
  test: (value) => state.parts?.screenSerializer.test(value) ?? false,
  serialize: (...args) => required(state.parts).screenSerializer.serialize(...args),
};
