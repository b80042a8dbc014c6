import type { Call as WholeCall } from '../../src/goldens/call.js';
import { Screen } from '../../src/screen/screen.js';
import type { Session } from '../../src/session/session.js';
import { screenOf, type Subject } from '../../src/session/subjects/subject.js';
import { isKind, type Kind } from '../../src/support/shared.js';
import { invalid, show } from '../../src/support/validate.js';
import type { Conversation } from '../../src/terminal/conversation.js';
import { Locator } from '../../src/terminal/locator.js';
import { Terminal } from '../../src/terminal/terminal.js';
import { Transcript } from '../../src/terminal/transcript.js';

type Call = Pick<WholeCall, 'name' | 'title'>;

const NOUNS: Partial<Record<Kind, string>> = {
  screen: 'a Screen',
  terminal: 'a Terminal',
  transcript: 'a transcript',
  locator: 'a locator',
  agent: 'an agent',
};

const isAgent = (value: unknown): value is Conversation => isKind(value, 'agent');

function wrongKind(call: Call, received: unknown, wanted: string): Error {
  const kind = Object.entries(NOUNS).find(([each]) => isKind(received, each as Kind))?.[1];
  const hint =
    typeof received === 'string' && wanted.includes('Screen')
      ? ' To turn output into a Screen, use renderScreen().'
      : '';
  const taker = call.title === undefined ? 'expect()' : 'it';
  return invalid(`${call.name} needs ${wanted}, but ${taker} was given ${kind ?? show(received)}.${hint}`);
}

export function sessionOf(call: Call, received: unknown, wanted: string = 'a Terminal'): Session {
  if (received instanceof Terminal) return received.session;
  if (isAgent(received)) return received.terminal.session;
  throw wrongKind(call, received, wanted);
}

export function screenOrTerminalOf(call: Call, received: unknown): Screen | Subject {
  return received instanceof Screen ? received : screenOf(sessionOf(call, received, 'a Screen or a Terminal'));
}

/** The subject of a text matcher. For the result of `runCommand`, that is everything the command printed. */
export function subjectOf(call: Call, received: unknown): Screen | Subject {
  return received instanceof Terminal ? received.subject : goldenSubjectOf(call, received);
}

/** The subject of a golden. For a terminal, that is always its screen. */
export function goldenSubjectOf(call: Call, received: unknown): Screen | Subject {
  return received instanceof Transcript ? received.source : screenOrTerminalOf(call, received);
}

export function locatorOf(call: Call, received: unknown): Locator {
  if (received instanceof Locator) return received;
  throw wrongKind(call, received, 'a locator, such as term.getByText("OK")');
}

export function agentOf(call: Call, received: unknown): Conversation {
  if (isAgent(received)) return received;
  throw wrongKind(call, received, 'an agent from launchAgent()');
}
