// Prints a finding as a test that the user can keep.
import { isPlainData, literal } from '../../support/literal.js';
import { dedent } from '../../support/text.js';
import type { Finding } from './finding.js';
import type { ExploreOptions, Start } from './options.js';

/** How Vitest and Babel rewrite the name of an import. */
const REWRITTEN_IMPORT = /\(0, ?[\w$]+\.([\w$]+)\)|__(?:vi|vite_ssr)_import_\d+__\.([\w$]+)/g;

/** A function's source code, with `indent` before each line but the first. */
function sourceOf(code: (argument: never) => unknown, indent: string): string {
  const [first, ...others] = String(code).replace(REWRITTEN_IMPORT, '$1$2').replaceAll('\t', '  ').split('\n');
  return [first, ...dedent(others).map((line) => indent + line)].join('\n');
}

/** Prints the spawn call if its arguments are plain data, since the source of `start` may need the test's variables. */
function printStart({ session, run }: Finding, start: Start): string {
  const call = session.startCall;
  if (!call || !isPlainData([call.program, call.options])) return sourceOf(start, '  ');
  const options = run.size ? { ...call.options, ...run.size } : call.options;
  return `() => ${call.name}(${[call.program, call.args, options ?? {}].map(literal).join(', ')})`;
}

function printReplay({ run: { size, actions, last } }: Finding): string[] {
  if (size || actions.length === 0) return [`replay: ${literal({ size, actions, last })},`];
  return ['replay: {', '  actions: [', ...actions.map((action) => `    ${literal(action)},`), '  ],', '},'];
}

export function printTest(finding: Finding, start: Start, options: ExploreOptions): string {
  const { invariant, checks, minSize, fastForward } = options;
  const clock = typeof options.clock === 'object' ? options.clock.toISOString() : options.clock;
  const settings = Object.entries({
    minSize,
    quit: finding.isAtQuit ? options.quit : undefined,
    checks,
    fastForward,
    clock,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${literal(value)},`);
  if (invariant && finding.check === 'invariant') {
    const source = sourceOf(invariant, '    ');
    settings.push(source.startsWith('invariant(') ? `${source},` : `invariant: ${source},`);
  }
  return [
    `test(${literal(`passes the ${finding.check} check`)}, async () => {`,
    `  await explore(${printStart(finding, start)}, {`,
    ...[...printReplay(finding), ...settings].map((line) => `    ${line}`),
    '  });',
    '}, 60_000);',
  ].join('\n');
}
