// The option `commands`, and what a program needs of the add-on that serves it.
import { quote } from '../support/text.js';
import { invalid, isRecord, rule, type Rule } from '../support/validate.js';

/** One call of a stubbed command. */
export interface CommandCall {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** Reads the command's standard input to its end. */
  readonly stdin: () => Promise<string>;
}

/** What a stubbed command prints, and how it ends. The default code is 0. */
export interface CommandResult {
  readonly stdout?: string | Uint8Array;
  readonly stderr?: string | Uint8Array;
  readonly code?: number;
}

export type CommandAnswer = CommandResult | string | void;

/** Runs in the test, in place of a command. A string is what the command prints. */
export type CommandHandler = (call: CommandCall) => CommandAnswer | Promise<CommandAnswer>;

export type CommandHandlers = Readonly<Record<string, CommandHandler>>;

const assertHandler = rule('a function', (value) => typeof value === 'function');

export const assertHandlers: Rule = (value, name) => {
  rule('an object', (each) => isRecord(each) && !(Symbol.iterator in each))(value, name);
  for (const [command, handler] of Object.entries(value as object)) {
    const isFileName = /^(?!\.\.?$)[^/\\\p{Cc}]+$/u.test(command);
    if (!isFileName) throw invalid(`${name}: ${quote(command)} must be the name of a command, with no folder.`);
    assertHandler(handler, `${name}[${quote(command)}]`);
  }
};

/** How the calls of a program's stubbed commands stand. */
export interface StubActivity {
  /** When a call last came, reached its handler, got its answer or ended. */
  readonly lastEventAt: number;
  /** Whether a call is on its way to its handler, or an answer on its way back. */
  readonly isInTransit: boolean;
  readonly isHandling: boolean;
  /** What the program waits for, as the end of the sentence "The program …". */
  readonly awaited: string | undefined;
}

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Leads a program, and all that it starts, to its stubbed commands and modules. */
export interface Guard {
  readonly stubs: StubActivity | undefined;
  /** Gives what to start in the program's place. */
  redirect(invocation: Invocation): Invocation;
  close(): void;
}

/** `folder` is one that only this user can enter. `onFailure` gets the error of a handler. */
export type GuardMaker = (folder: string, onFailure: (error: unknown) => void) => Guard;
