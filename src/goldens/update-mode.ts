import { load } from '../support/package.js';
import { invalid, show } from '../support/validate.js';
import type { UpdateMode } from './slot.js';

/** Which goldens may be written when there is no runner to decide. CI is detected in the same way as in Jest. */
export function updateModeOutsideRunner(hasUpdateFlag: boolean): UpdateMode {
  const { TTYSNAP_UPDATE } = process.env;
  if (hasUpdateFlag || TTYSNAP_UPDATE === '1') return 'all';
  if (TTYSNAP_UPDATE && TTYSNAP_UPDATE !== '0') {
    throw invalid(`TTYSNAP_UPDATE must be 1 or 0, but is ${show(TTYSNAP_UPDATE)}.`);
  }
  const { isCI } = load('ci-info') as { isCI: boolean };
  return isCI ? 'none' : 'new';
}
