// The text of a source file with inline goldens in it. Writing one changes nothing but that golden.
import { normalizeGolden } from '../../screen/golden/parse.js';
import { applyEdits, type TextEdit } from '../../support/text-edits.js';
import { type InlineCall, type ParsedSource, parseInlineCalls } from './inline-calls.js';

/** Goldens by the index of their call in the file. */
export type GoldensByCall = ReadonlyMap<number, string>;

const LINE_BREAK = /\r\n|[\r\n\u2028\u2029]/g;

export const escapeForTemplate = (golden: string): string => golden.replace(/[\\`]|\$(?=\{)/g, '\\$&');

/** A golden as a template literal, for a call on a line with this indentation. */
export function toTemplate(golden: string, indent: string, lineBreak: string = '\n'): string {
  const innerIndent = indent + (indent.includes('\t') ? '\t' : '  ');
  const lines = escapeForTemplate(golden)
    .split('\n')
    .map((line) => innerIndent + line);
  return ['`', ...lines, `${indent}\``].join(lineBreak);
}

export class InlineSource {
  readonly text: string;
  readonly #path: string;
  readonly #parsed: ParsedSource;
  readonly #lineStarts: readonly number[];

  /** Throws if the text cannot be parsed. */
  constructor(text: string, path: string) {
    this.text = text;
    this.#path = path;
    this.#parsed = parseInlineCalls(text, path);
    this.#lineStarts = [0, ...Array.from(text.matchAll(LINE_BREAK), (match) => match.index + match[0].length)];
  }

  get calls(): readonly InlineCall[] {
    return this.#parsed.calls;
  }

  /** The index of the call that a stack frame points at, or -1. Source maps and a BOM can shift a column by one. */
  indexOfCallAt(line: number, column: number): number {
    const offset = (this.#lineStarts[line - 1] ?? Infinity) + column - 1;
    return this.calls.findIndex(({ chain }) => offset >= chain.start - 1 && offset <= chain.end + 1);
  }

  holds(goldens: GoldensByCall): boolean {
    return [...goldens].every(([index, golden]) => normalizeGolden(this.calls[index]?.literal?.value ?? '') === golden);
  }

  /** The text with these goldens in their calls. Parses the result again, and throws if it is not as intended. */
  withGoldens(goldens: GoldensByCall): string {
    const edits = this.calls.flatMap((call, index) => {
      const golden = goldens.get(index);
      return golden === undefined ? [] : [this.#editFor(call, golden)];
    });
    const text = applyEdits(this.text, edits);

    const result = new InlineSource(text, this.#path);
    const isIntact = result.calls.length === this.calls.length && result.#parsed.faultCount <= this.#parsed.faultCount;
    if (isIntact && result.holds(goldens)) return text;
    throw new Error('the file would not read as it should afterwards');
  }

  #editFor(call: InlineCall, golden: string): TextEdit {
    const lineStart = this.#lineStarts.findLast((start) => start <= call.nameStart);
    const indent = /^[ \t]*/.exec(this.text.slice(lineStart, call.nameStart))?.[0] ?? '';
    const lineBreak = /\r?\n/.exec(this.text)?.[0];
    const template = toTemplate(golden, indent, lineBreak);
    if (call.literal) return { start: call.literal.start, end: call.literal.end, text: template };
    return { start: call.argumentsEnd, end: call.argumentsEnd, text: call.hasArguments ? `, ${template}` : template };
  }
}
