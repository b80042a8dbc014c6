import type { Screen } from '../screen/screen.js';
import type { TextNeedle } from '../screen/search/marker.js';
import type { Terminal } from './terminal.js';

/** A program that works in turns, such as a coding agent, as the matchers see it. */
export interface Conversation {
  readonly terminal: Terminal;
  /** Whether a screen shows the latest turn as over. */
  showsIdle(screen: Screen): boolean;
  whyNotIdle(screen: Screen): string;
  requireTurn(caller: string): { finder(needle: TextNeedle): () => string | undefined };
}
