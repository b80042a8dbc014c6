import { check, expectedAndReceived } from '../src/goldens/check.js';
import { screenWith } from '../src/screen/search/erase.js';
import { type Marker, toTextNeedle } from '../src/screen/search/marker.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { quote } from '../src/support/text.js';
import { show } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { screenOrTerminalOf } from './support/subject.js';

export const toHaveTitle: Matcher<[Marker, WaitOptions?]> = (call, received, marker, options) => {
  const subject = screenOrTerminalOf(call, received);
  const needle = marker === '' ? '' : toTextNeedle(marker, 'The title');
  return check(call, subject, options, {
    args: show(marker),
    test: ({ title }) =>
      typeof needle === 'string' ? title.normalize('NFC') === needle : title.normalize('NFC').search(needle) >= 0,
    erase: (screen) => screenWith(screen, { title: marker === '' ? ' ' : '' }),
    explain: ({ title }) => ({ lines: expectedAndReceived(call, show(marker), quote(title)) }),
  });
};
