// The option `commands`, and the interface of the add-on that implements it.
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

/** The status of the calls to a program's stubbed commands. */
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

/** Redirects a program, and every process that it starts, to its stubbed commands and modules. */
export interface Guard {
  readonly stubs: StubActivity | undefined;
  /** Returns the invocation to start instead of the original. */
  redirect(invocation: Invocation): Invocation;
  close(): void;
}

/** `folder` is private to this user. `onFailure` is called with a handler's error. */
export type GuardMaker = (folder: string, onFailure: (error: unknown) => void) => Guard;
