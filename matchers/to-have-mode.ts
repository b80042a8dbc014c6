import { check, expectedAndReceived } from '../src/goldens/check.js';
import { MODE_NAMES, type ModeName } from '../src/screen/modes.js';
import { Screen } from '../src/screen/screen.js';
import { screenWith } from '../src/screen/search/erase.js';
import type { WaitOptions } from '../src/session/state/options.js';
import { isOnConPty } from '../src/session/verdict/restoration.js';
import { unsupported } from '../src/support/errors.js';
import { quote } from '../src/support/text.js';
import { oneOf } from '../src/support/validate.js';
import type { Matcher } from './support/call.js';
import { screenOrTerminalOf } from './support/subject.js';

export const toHaveMode: Matcher<[ModeName, WaitOptions?]> = (call, received, name, options) => {
  const subject = screenOrTerminalOf(call, received);
  oneOf(...MODE_NAMES)(name, 'The mode');
  if (name === 'focusEvents' && !(subject instanceof Screen) && isOnConPty(subject.session)) {
    throw unsupported('On Windows, focus events are always on, whatever the program asks for. Skip this check there.');
  }
  return check(call, subject, options, {
    args: quote(name),
    test: ({ modes }) => Boolean(modes[name]),
    erase: (screen) => screenWith(screen, { modes: { ...screen.modes, [name]: false } }),
    explain: ({ modes }) => ({
      lines: expectedAndReceived(call, name, MODE_NAMES.filter((mode) => modes[mode]).join(', ') || 'no mode'),
    }),
  });
};
