import { MAX_SIZE } from '../../screen/cells/grid.js';
import type { Core } from './internals.js';

/** Enough for a megabyte on the clipboard. */
const MOST_PAYLOAD_CODE_POINTS = 1_500_000;

/** xterm loops as often as a count says, so `CSI 2000000000 S` would hang the test. */
export function limitRepeats({ _inputHandler: { _parser: parser } }: Core): void {
  for (const final of 'STLMIZb') {
    parser.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0] ?? 0, final === 'b' ? 65_535 : MAX_SIZE);
      return false;
    });
  }
}

/**
 * Drops an OSC or DCS sequence that is too long. With xterm's own limit, an unterminated one would hold 200 MB. Returns
 * a function that lifts the limit for the current sequence.
 */
export function limitPayloads({ _inputHandler: { _parser: parser } }: Core): () => void {
  const { _oscParser: osc, _dcsParser: dcs } = parser;
  const start = osc.start.bind(osc);
  const hook = dcs.hook.bind(dcs);
  let length = 0;
  osc.start = () => {
    length = 0;
    start();
  };
  dcs.hook = (...args) => {
    length = 0;
    hook(...args);
  };
  for (const each of [osc, dcs]) {
    const put = each.put.bind(each);
    each.put = (data, from, to) => {
      length += to - from;
      if (length > MOST_PAYLOAD_CODE_POINTS) each.reset();
      else put(data, from, to);
    };
  }
  return () => {
    length = -Infinity;
  };
}
