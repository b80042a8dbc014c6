import { invalid, show } from '../src/support/validate.js';
import { bind, type BoundMatcher, type RunnerAdapter } from './support/bind.js';
import type { Matcher } from './support/call.js';
import { loadedParts } from './support/loaded-parts.js';
import type { TtysnapMatchers } from './types.js';

type Name = keyof TtysnapMatchers;

const NAMES: readonly Name[] = [
  'toBeIdle',
  'toBeOnScreen',
  'toContainOnRow',
  'toContainText',
  'toHaveCellStyle',
  'toHaveContrast',
  'toHaveCursor',
  'toHaveExited',
  'toHaveMatchCount',
  'toHaveMode',
  'toHaveRestoredTerminal',
  'toHaveTitle',
  'toMatchInlineScreenSnapshot',
  'toMatchScreen',
  'toMatchScreenFile',
  'toMatchScreenSnapshot',
  'toSatisfyScreen',
  'toShowDuringTurn',
];

function matcherNamed(name: Name): Matcher {
  return (call, received, ...args) => {
    const matcher = loadedParts()?.matchers[name];
    if (matcher) return matcher(call, received, ...args);
    throw invalid(`${name} needs a Screen or a Terminal, but expect() was given ${show(received)}.`);
  };
}

/** Every matcher, ready for `expect.extend`. */
export function bindAll(runner?: RunnerAdapter): Record<Name, BoundMatcher> {
  const entries = NAMES.map((name) => [name, bind(name, matcherNamed(name), runner)]);
  return Object.fromEntries(entries) as Record<Name, BoundMatcher>;
}
