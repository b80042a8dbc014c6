// Finds the calls of the inline matcher in JavaScript or TypeScript, with a parser.
import type * as BabelParser from '@babel/parser';
import type { CallExpression, Node, OptionalCallExpression } from '@babel/types';
import { load } from '../../support/package.js';

export const INLINE_MATCHER = 'toMatchInlineScreenSnapshot';

/** Offsets in a source text. */
export interface SourceRange {
  readonly start: number;
  readonly end: number;
}

export interface InlineCall {
  /** From the end of `expect(…)` to the matcher's opening parenthesis. A stack frame points somewhere in this range. */
  readonly chain: SourceRange;
  /** The offset of the matcher's name. */
  readonly nameStart: number;
  /** The offset after the last argument, or before the closing parenthesis if there are no arguments. */
  readonly argumentsEnd: number;
  /** Undefined if one of the arguments is a spread. */
  readonly argumentCount: number | undefined;
  readonly hasArguments: boolean;
  /** The last argument, if it is a string literal or a template without expressions. */
  readonly literal: (SourceRange & { readonly value: string }) | undefined;
}

export interface ParsedSource {
  /** In the order of the text. */
  readonly calls: readonly InlineCall[];
  /** How many errors the parser recovered from. A dialect that it does not fully support causes some. */
  readonly faultCount: number;
}

let parser: typeof BabelParser | undefined;

function pluginsFor(path: string): BabelParser.ParserPlugin[] {
  const common: BabelParser.ParserPlugin[] = ['decorators', 'decoratorAutoAccessors', 'deprecatedImportAssert'];
  // In a `.ts` file, `<T>x` is a cast and not an element.
  if (/\.[cm]?ts$/i.test(path)) return [...common, 'typescript'];
  return [...common, 'jsx', /\.[cm]?tsx$/i.test(path) ? 'typescript' : 'flow'];
}

function isNode(value: unknown): value is Node {
  return typeof (value as Partial<Node> | null | undefined)?.type === 'string';
}

function* nodesIn(root: Node): Generator<Node> {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (const child of Object.values(node).flat()) if (isNode(child)) waiting.push(child);
  }
}

function rangeOf({ start, end }: Node): SourceRange {
  return { start: start ?? 0, end: end ?? 0 };
}

function isMember(node: Node): node is Extract<Node, { type: 'MemberExpression' | 'OptionalMemberExpression' }> {
  return node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression';
}

function literalValueOf(node: Node): string | undefined {
  if (node.type === 'StringLiteral') return node.value;
  const isPlainTemplate = node.type === 'TemplateLiteral' && node.expressions.length === 0;
  return isPlainTemplate ? node.quasis[0]?.value.cooked : undefined;
}

function toInlineCall(call: CallExpression | OptionalCallExpression): InlineCall | undefined {
  const { callee, arguments: args } = call;
  if (!isMember(callee)) return undefined;
  const { property } = callee;
  const name = !callee.computed && property.type === 'Identifier' ? property.name : literalValueOf(property);
  if (name !== INLINE_MATCHER) return undefined;

  let subject: Node = callee;
  while (isMember(subject)) subject = subject.object;
  const last = args.at(-1);
  const value = last && literalValueOf(last);
  return {
    chain: { start: rangeOf(subject).end, end: rangeOf(callee).end },
    nameStart: rangeOf(property).start,
    argumentsEnd: last ? rangeOf(last).end : rangeOf(call).end - 1,
    argumentCount: args.some((each) => each.type === 'SpreadElement') ? undefined : args.length,
    hasArguments: args.length > 0,
    literal: last && value !== undefined ? { ...rangeOf(last), value } : undefined,
  };
}

/** Throws the parser's own error for text that it cannot parse. The file's extension selects the dialect. */
export function parseInlineCalls(source: string, path: string): ParsedSource {
  // Load the parser once and keep it. Files are written after the tests have ended, when Jest allows no `require`.
  parser ??= load('@babel/parser') as typeof BabelParser;
  const file = parser.parse(source, {
    sourceType: 'unambiguous',
    plugins: pluginsFor(path),
    errorRecovery: true,
    attachComment: false,
    // Otherwise the end of `(options)` would lie inside its parentheses.
    createParenthesizedExpressions: true,
  });
  const calls: InlineCall[] = [];
  for (const node of nodesIn(file.program)) {
    const isCall = node.type === 'CallExpression' || node.type === 'OptionalCallExpression';
    const call = isCall ? toInlineCall(node) : undefined;
    if (call) calls.push(call);
  }
  return { calls: calls.sort((a, b) => a.nameStart - b.nameStart), faultCount: file.errors?.length ?? 0 };
}
