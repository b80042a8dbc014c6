import { Agent } from '../../src/agent/agent.js';
import { Screen } from '../../src/screen/screen.js';
import type { Session } from '../../src/session/session.js';
import { invalid, show } from '../../src/support/validate.js';
import { Locator } from '../../src/terminal/locator.js';
import { Terminal } from '../../src/terminal/terminal.js';
import { Transcript } from '../../src/terminal/transcript.js';
import { isTranscriptSource, type Watched } from '../../src/session/waiting/subject.js';
import type { Call } from '../../src/assert/call.js';

function wrongKind(call: Call, received: unknown, wanted: string): Error {
  const kinds = [
    [Screen, 'a Screen'],
    [Terminal, 'a Terminal'],
    [Transcript, 'a transcript'],
    [Locator, 'a locator'],
    [Agent, 'an agent'],
  ] as const;
  const kind = kinds.find(([type]) => received instanceof type)?.[1];
  const hint =
    typeof received === 'string' && wanted.includes('Screen')
      ? ' To turn output into a Screen, use renderScreen().'
      : '';
  const taker = call.title === undefined ? 'expect()' : 'it';
  return invalid(`${call.name} needs ${wanted}, but ${taker} was given ${kind ?? show(received)}.${hint}`);
}

export function sessionOf(call: Call, received: unknown, wanted: string = 'a Terminal'): Session {
  if (received instanceof Terminal) return received.session;
  if (received instanceof Agent) return received.terminal.session;
  throw wrongKind(call, received, wanted);
}

export function screenOrSessionOf(call: Call, received: unknown): Screen | Session {
  return received instanceof Screen ? received : sessionOf(call, received, 'a Screen or a Terminal');
}

/** What a text or snapshot matcher was given. */
export function screenOrWatchedOf(call: Call, received: unknown): Screen | Watched {
  return received instanceof Transcript ? received.source : screenOrSessionOf(call, received);
}

export function locatorOf(call: Call, received: unknown): Locator {
  if (received instanceof Locator) return received;
  throw wrongKind(call, received, 'a locator, such as term.getByText("OK")');
}

export function agentOf(call: Call, received: unknown): Agent {
  if (received instanceof Agent) return received;
  throw wrongKind(call, received, 'an agent from launchAgent()');
}

/** How the first line of a failure names what was given to `expect()`. */
export function nounFor(subject: Screen | Watched): string {
  if (isTranscriptSource(subject)) return subject.name;
  return subject instanceof Screen ? 'screen' : 'terminal';
}
