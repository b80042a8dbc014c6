import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callerOf } from '../../../src/goldens/storage/call-position.js';
import { InlineSource } from '../../../src/goldens/storage/inline-source.js';
import { renderScreen } from '../../../src/index.js';
import { options, output } from '../../helpers/arbitraries.js';
import { rounds } from '../../helpers/rounds.js';

const NAME = 'toMatchInlineScreenSnapshot';

/** Code that looks like a call, a bracket or the start of a string to anything less than a parser. */
const NOISE = [
  `// don't ${NAME}()`,
  `/* .${NAME}(\` */`,
  `const text = "x.${NAME}(')";`,
  'const pattern = /["\'`(]\\)/;',
  'const nested = `a${`b${"}"}`}`;',
  `const lookalike = ${NAME};`,
  'expect(1).toMatchInlineSnapshot(`1`);',
  'const emoji = "👩‍👩‍👧\u2028";',
];
const DIALECTS = {
  'a.test.js': ["const element = <a title=')'>don't (</a>;"],
  'a.test.ts': [
    'const cast = <string>value!;',
    'class A { @logged m(@inject x: number) {} }',
    'await using term = open();',
  ],
  'a.test.tsx': ["const element = <List<string>>it's `</List>;", 'const id = <T,>(x: T) => x satisfies T;'],
};
/** What stands before the golden's place, and what stands after it. `§` is that place. */
const ARGUMENTS = [
  '§',
  '/* ) */§',
  "{ cursor: false /* don't care */ }§",
  '{ mask: /\\(\\d+/ }§',
  '{ mask: /"\\d+/ }§',
  '{ mask: /\\d+\\)/ }§,',
  '{ after: `}`, mask: ["\'"] }§ // )\n',
  'opts§',
  'mk("x")§',
  'o.a§',
  '(a, b)§',
  '...rest§',
  '\n  opts§,\n',
];
const CHAINS = [`.${NAME}`, `.resolves.${NAME}`, `\n    .${NAME}`, `?.${NAME}`, `['${NAME}']`];

const call = fc.record({
  indent: fc.constantFrom('', '  ', '\t\t'),
  chain: fc.constantFrom(...CHAINS),
  args: fc.constantFrom(...ARGUMENTS),
  old: fc.constantFrom(undefined, "'old'", '`\n  old \\` \\${x}\n`'),
  noise: fc.nat(),
  golden: fc.option(fc.tuple(output, options).map(([text, size]) => renderScreen(text, size).toString())),
});
const file = fc.record({
  path: fc.constantFrom(...(Object.keys(DIALECTS) as (keyof typeof DIALECTS)[])),
  lineBreak: fc.constantFrom('\n', '\r\n'),
  start: fc.constantFrom('', '\ufeff'),
  calls: fc.array(call, { minLength: 1, maxLength: 5 }),
});

/** The value of a template literal, as the engine itself reads it. */
// oxlint-disable-next-line typescript/no-implied-eval
const evaluate = (template: string): string => new Function(`return ${template}`)();

test('writing inline goldens changes nothing in a file but the goldens', () => {
  fc.assert(
    fc.property(file, ({ path, lineBreak, start, calls }) => {
      const noise = [...NOISE, ...DIALECTS[path]];
      const comma = (args: string) => (/^(?:\/\*.*\*\/)?§/.test(args) ? '' : ', ');
      const sourceWith = (goldenOf: (each: (typeof calls)[number]) => string | undefined) => {
        const blocks = calls.map((each) => {
          const golden = goldenOf(each);
          const args = each.args.replace('§', () => (golden === undefined ? '' : comma(each.args) + golden));
          return `{\n${noise[each.noise % noise.length]}\n${each.indent}await expect(f(")"))${each.chain}(${args});\n}\n`;
        });
        return start + blocks.join('').replaceAll('\n', lineBreak);
      };
      const goldens = new Map(
        calls.flatMap(({ golden }, index) => (golden === null ? [] : [[index, golden] as const])),
      );
      const written = new InlineSource(
        sourceWith((each) => each.old),
        path,
      ).withGoldens(goldens);

      const templates: string[] = [];
      const rest = written.replace(/`\r?\n\s*screen \d(?:\\.|[^`\\])*`/g, (template) => {
        templates.push(template);
        return 'GOLDEN';
      });
      expect(rest).toBe(sourceWith((each) => (each.golden === null ? each.old : 'GOLDEN')));
      expect(
        templates.map((each) =>
          evaluate(each)
            .trim()
            .replace(/\n[ \t]+/g, '\n'),
        ),
      ).toEqual([...goldens.values()]);
      expect(new Set(written.match(/\r?\n/g))).toEqual(new Set([lineBreak]));
    }),
    { numRuns: rounds(1000) },
  );
});

test('a place in a stack leads to its own call among several on a line', () => {
  const line = `expect(expect(a).${NAME}()).resolves.${NAME}(); expect(b).${NAME}();`;
  const source = new InlineSource(`\n${line}`, 'a.js');
  const indexAt = (offset: number) => source.indexOfCallAt(2, offset + 1);
  expect(indexAt(line.indexOf(NAME))).toBe(0);
  expect(indexAt(line.indexOf('resolves'))).toBe(1);
  expect(indexAt(line.lastIndexOf(NAME))).toBe(2);
  expect(indexAt(0)).toBe(-1);
});

test.each([
  ['    at run (/app/(shop) x/a.test.js:3:9)', '/app/(shop) x/a.test.js'],
  ['    at /app/copy (1)/a.test.js:3:9', '/app/copy (1)/a.test.js'],
  ['    at async file:///app/a%20b.test.js?v=1:3:9', '/app/a b.test.js'],
])('the caller is found in the frame "%s"', (frame, path) => {
  const stack = ['Error', '    at x (/app/node_modules/vitest/a.js:1:1)', '    at y (node:internal/z:1:1)', frame].join(
    '\n',
  );
  expect(callerOf({ stack }, '/app/other.test.js')).toEqual({ path, line: 3, column: 9 });
});
