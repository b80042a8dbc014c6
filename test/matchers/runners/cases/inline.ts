import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { fixture } from '../../../helpers/helpers.js';

const withoutGoldens = (source: string) => source.replace(/(?:, )?`\r?\n\s*screen \d[^`]*`/g, '');
const countGoldens = (source: string) => source.match(/screen \d+x\d/g)?.length ?? 0;

const SCREEN = `const screen = (text = process.env.TEXT ?? 'one') => renderScreen(text, { cols: 8, rows: 1 });`;

const AWKWARD_CALLS = String.raw`${SCREEN}
  const opts = { cursor: false }, o = { a: opts }, mk = () => opts;
  test('comment', () => { expect(screen()).toMatchInlineScreenSnapshot({ cursor: false /* don't care */ }); });
  test('open bracket', () => { expect(screen()).toMatchInlineScreenSnapshot({ mask: /\(\d+/ }); });
  test('close bracket', () => { expect(screen()).toMatchInlineScreenSnapshot({ mask: /\d+\)/ }); });
  test('quote', () => { expect(screen()).toMatchInlineScreenSnapshot({ mask: /"\d+/ }); });
  test('name', () => { expect(screen()).toMatchInlineScreenSnapshot(opts); });
  test('call', () => { expect(screen()).toMatchInlineScreenSnapshot(mk()); });
  test('member', () => { expect(screen()).toMatchInlineScreenSnapshot(o.a); });
  test('resolves', async () => { await expect(Promise.resolve(screen())).resolves.toMatchInlineScreenSnapshot(); });
  test('rejects', () => expect(Promise.reject(screen()))
    .rejects
    .toMatchInlineScreenSnapshot(opts));
  test('live', async () => { await expect(sh('echo $TEXT one', { env: { TEXT: process.env.TEXT } })).resolves.toMatchInlineScreenSnapshot(); });
  // That's all.
`;

cases('inline goldens', (test, runner) => {
  test.for<[string, (text: string) => string]>([
    ['LF', (text: string) => text],
    ['CRLF and a BOM', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])(
    'every form of call gets its golden, and nothing else changes in a file with %s',
    async ([, save], { newProject }) => {
      const project = newProject({ 'a.test.js': AWKWARD_CALLS });
      const source = save(project.read('a.test.js'));
      project.write({ 'a.test.js': source });
      expect(await project.test()).toMatchObject({ code: 0, counts: { added: 10 } });
      expect(withoutGoldens(project.read('a.test.js'))).toBe(source);
      expect((await project.test([], { TEXT: 'two' })).passed).toEqual([]);
      expect(await project.test(['-u'], { TEXT: 'two' })).toMatchObject({ code: 0, counts: { updated: 10 } });
      expect(withoutGoldens(project.read('a.test.js'))).toBe(source);
      expect(await project.test([], { TEXT: 'two', CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 10 } });
    },
  );

  test('goldens are written into TypeScript, JSX and a helper', async ({ newProject }) => {
    const imports = `import { renderScreen } from 'ttysnap';\n`;
    const jest = { transform: { '\\.tsx?$': fixture('strip-types.cjs') } };
    const project = newProject(
      {
        'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
        'helper.ts': `export function check(value: unknown): void {\n  expect(value).toMatchInlineScreenSnapshot();\n}\n`,
        'a.test.ts': `${imports}import { check } from './helper';
          interface Unused {
            a: string;
          }
          test('ts', () => { expect(renderScreen(<string>'a', { cols: 4, rows: 1 })).toMatchInlineScreenSnapshot({ cursor: false } as const); });
          test('helper', () => { check(renderScreen('b', { cols: 4, rows: 1 })); });`,
        'b.test.tsx': `${imports}test('tsx', () => { expect(renderScreen((<b>don't (</b>).props.children as string, { cols: 9, rows: 1 })).toMatchInlineScreenSnapshot(); });`,
      },
      runner === 'jest' ? jest : {},
    );
    const names = ['helper.ts', 'a.test.ts', 'b.test.tsx'];
    const sources = names.map((name) => project.read(name));
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 3 } });
    expect(names.map((name) => withoutGoldens(project.read(name)))).toEqual(sources);
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 3 } });
  });

  test("the runner's own snapshots in the same file keep their places and their keys", async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `${SCREEN}
        test('mixed', () => {
          expect(screen()).toMatchInlineScreenSnapshot();
          expect([1, 2]).toMatchInlineSnapshot();
          expect(screen('two')).toMatchInlineScreenSnapshot();
          expect(screen()).toMatchScreenSnapshot();
        });`,
    });
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 4 } });
    expect(project.read('__snapshots__/a.test.js.snap')).toContain('exports[`mixed 4`]');
    expect(await project.test([], { CI: 'true' })).toMatchObject({ code: 0, counts: { matched: 4 } });
  });

  test('a golden that has no place in the source fails its test, and the others are written', async ({
    newProject,
  }) => {
    const project = newProject({
      'a.test.js': `${SCREEN}
        const stale = String(screen('old'));
        test('variable', () => { expect(screen()).toMatchInlineScreenSnapshot(stale); });
        test('interpolated', () => { expect(screen()).toMatchInlineScreenSnapshot({}, \`\${stale}\`); });
        test('computed', () => { expect(screen())['toMatchInline' + 'ScreenSnapshot'](); });
        test.each(['a', 'a', 'b'])('each %s', (text) => { expect(screen(text)).toMatchInlineScreenSnapshot(); });`,
    });
    const { failed, out } = await project.test(['-u']);
    expect(failed).toEqual(['computed', 'each b', 'interpolated', 'variable']);
    expect(out).toContain('its golden is not a plain string or template in the call');
    expect(out).toContain('there is no call of .toMatchInlineScreenSnapshot() there');
    expect(out).toContain('This call has already been given another screen');
    expect(countGoldens(project.read('a.test.js'))).toBe(1);
    expect((await project.test(['-u'])).failed).toContain('each b');
  });

  test('a file that is not UTF-8 fails its test, and keeps its bytes', async ({ newProject }) => {
    const project = newProject({
      'a.test.js': `${SCREEN} test('a', () => { expect(screen()).toMatchInlineScreenSnapshot(); }); // caf`,
    });
    const bytes = Buffer.from(`${project.read('a.test.js')}é`, 'latin1');
    writeFileSync(project.path('a.test.js'), bytes);
    expect(await project.test()).toMatchObject({ failed: ['a'], out: expect.stringContaining('not saved as UTF-8') });
    expect(readFileSync(project.path('a.test.js'))).toEqual(bytes);
  });
});
