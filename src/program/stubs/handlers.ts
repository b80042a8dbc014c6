import { quote } from '../../support/text.js';
import { assertData, checkOptions, invalid, isRecord, rule, type Rule, type Rules } from '../../support/validate.js';
import type { ToStub } from './messages.js';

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

type Answer = CommandResult | string | void;

/** Runs in the test, in place of a command. A string is what the command prints. */
export type CommandHandler = (call: CommandCall) => Answer | Promise<Answer>;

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

const RESULT_RULES: Rules<CommandResult> = {
  stdout: assertData,
  stderr: assertData,
  code: rule('a whole number from 0 to 255', (value) => value === (Number(value) & 255)),
};

/** Checks what a handler has given. */
export function resultOf(answer: Answer, command: string): ToStub {
  const given = typeof answer === 'string' ? { stdout: answer } : (answer as CommandResult | undefined);
  const owner = `The result of the handler for ${quote(command)}`;
  rule('nothing, a string, or { stdout, stderr, code }', (value) => value === undefined || isRecord(value))(
    given,
    owner,
  );
  const { stdout = '', stderr = '', code = 0 } = checkOptions(given, RESULT_RULES, owner);
  const encode = (data: string | Uint8Array): string => Buffer.from(data).toString('base64');
  return { type: 'result', stdout: encode(stdout), stderr: encode(stderr), code };
}
