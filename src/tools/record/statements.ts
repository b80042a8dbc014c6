// Prints the steps of a generated test, and keeps its secrets out of them.
import { dirname, relative, resolve } from 'node:path';
import { type Action, printAction } from '../../emulator/input/action.js';
import { toTemplate } from '../../goldens/storage/inline-source.js';
import { viewOf } from '../../goldens/view.js';
import { rowsOf } from '../../screen/cells/content.js';
import { printGolden } from '../../screen/golden/print.js';
import type { Redactor } from '../../screen/masks/redact.js';
import { unwrappedLines } from '../../screen/search/search.js';
import { Code, literal } from '../../support/literal.js';
import type { SecretVariables } from './secret-variables.js';
import type { FileStep, GoldenStep, SettleStep, Step, WaitStep } from './steps.js';

/** The arguments of a call, without options that are empty. */
function argumentsOf(...values: unknown[]): string {
  return values
    .map(literal)
    .filter((code) => code !== '{}')
    .join(', ');
}

const settling = ({ settle }: SettleStep): string => `await term.waitForSettled(${argumentsOf({ settle })})`;

const subjectOf = (isOfTranscript: boolean | undefined): string => (isOfTranscript ? 'term.transcript' : 'term');

/** A path as the test names it: from its own folder. */
export function routeTo(path: string, testFile: string): string {
  return relative(dirname(resolve(testFile)), path).replaceAll('\\', '/');
}

export class StatementWriter {
  readonly #variables: SecretVariables;
  readonly #redactor: Redactor;
  readonly #file: string;

  constructor(variables: SecretVariables, redactor: Redactor, file: string) {
    this.#variables = variables;
    this.#redactor = redactor;
    this.#file = file;
  }

  print(step: Step): string {
    const variables = this.#variables;
    switch (step.kind) {
      case 'action':
        return this.#action(step.action);
      case 'submit':
        return `await term.submit(${literal(variables.hide(step.line))});`;
      case 'password':
        return `await term.type(${literal(variables.codeOf(step.text))});`;
      case 'click':
        return `await term.getByText(${literal(variables.hide(step.text))}).click(${argumentsOf(step.options)});`;
      case 'run': {
        const options = { expectExit: { code: step.exitCode }, timeout: step.timeout };
        return `await term.run(${argumentsOf(variables.hide(step.line), options)});`;
      }
      case 'wait':
        return this.#wait(step);
      case 'settle':
        return `${settling(step)};`;
      case 'golden':
        return this.#golden(step);
      case 'file':
        return this.#goldenFile(step);
      case 'advance':
        return `await term.clock.advance(${step.ms});`;
      case 'exit': {
        const { signal, code } = step.status;
        return `await expect(term).toHaveExited(${literal(signal ? { signal } : { code })});`;
      }
    }
  }

  /** Text to wait for, up to any secret in it. */
  marker<Marker extends string | RegExp>(marker: Marker | undefined): Marker | string | undefined {
    if (marker === undefined || !this.#redactor.isIn(String(marker))) return marker;
    const [start = ''] = typeof marker === 'string' ? this.#redactor.text(marker).split('*') : [];
    return start.trim() || undefined;
  }

  #action(action: Action): string {
    if (action.call !== 'type' && action.call !== 'paste') return printAction(action);
    return `await term.${action.call}(${literal(this.#variables.hide(action.args[0]))});`;
  }

  #wait({ marker, isForGone, isOfTranscript, timeout }: WaitStep): string {
    // The start of a text may stay when the whole has gone.
    const awaited = isForGone && typeof marker === 'string' ? this.#variables.hide(marker) : this.marker(marker);
    if (awaited === undefined) return this.print({ kind: 'settle' });
    const method = isForGone ? 'waitForGone' : 'waitFor';
    return `await ${subjectOf(isOfTranscript)}.${method}(${argumentsOf(awaited, { timeout })});`;
  }

  #golden({ screen, after, moving, source }: GoldenStep): string {
    const shown = this.#variables.foundIn(unwrappedLines(rowsOf(screen.masked)).join('\n'));
    const maskOf = <Pattern>(pattern: Pattern): { pattern: Pattern; replace: string; flow: true } => ({
      pattern,
      replace: '<secret>',
      flow: true,
    });
    const text = printGolden(viewOf({ mask: [...moving, ...shown.map(maskOf)] }, 2)(screen));
    const masks = [...moving, ...shown.map((value) => maskOf(this.#variables.codeOf(value)))];
    const options = { after: this.marker(after), mask: masks.length > 0 ? masks : undefined };
    const call = `toMatchInlineScreenSnapshot(${argumentsOf(options, new Code(toTemplate(text, '  ')))});`;
    if (source === 'after the exit') return `expect(term.screen()).${call}`;
    if (source) return `expect(${settling(source)}).${call}`;
    return `await expect(${subjectOf(screen.content.kind === 'transcript')}).${call}`;
  }

  #goldenFile({ path, isOfTranscript, options }: FileStep): string {
    const given = argumentsOf(routeTo(path, this.#file), { ...options, after: this.marker(options.after) });
    return `await expect(${subjectOf(isOfTranscript)}).toMatchScreenFile(${given});`;
  }
}
