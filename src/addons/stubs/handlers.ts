import type { CommandAnswer, CommandResult } from '../../process/commands.js';
import { quote } from '../../support/text.js';
import { assertData, checkOptions, isRecord, rule, type Rules } from '../../support/validate.js';
import type { ToStub } from './messages.js';

const RESULT_RULES: Rules<CommandResult> = {
  stdout: assertData,
  stderr: assertData,
  code: rule('a whole number from 0 to 255', (value) => value === (Number(value) & 255)),
};

/** Checks what a handler has given. */
export function resultOf(answer: CommandAnswer, command: string): ToStub {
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
