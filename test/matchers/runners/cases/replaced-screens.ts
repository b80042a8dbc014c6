import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';
import { fixture } from '../../../helpers/helpers.js';

const TESTS = `
  const select = async (how) => {
    const args = [${JSON.stringify(fixture('second-thoughts.cjs'))}, how, '300'];
    const term = await spawnTerminal(process.execPath, args, { cols: 20, rows: 3, ready: 'Build', settle: 1500, expectExit: 'any' });
    await term.press('x');
    return term;
  };
  const waited = async (how = process.env.HOW) => (await select(how)).waitFor('> Test');
  let screen;
  beforeAll(async () => { screen = await waited(); });
  test('golden', () => { expect(screen).toMatchScreenSnapshot(); });
  test('plain snapshot', () => { expect(screen).toMatchSnapshot(); });
  test('file', () => expect(screen).toMatchScreenFile('menu.screen'));
  test('region', () => { expect(screen.region({ rows: 2 }).mask('Pick')).toMatchScreenSnapshot(); });
  test('toMatchScreen', () => { expect(screen).toMatchScreen(['Pick', '> Test']); });
  test('absence', () => { expect(screen).not.toContainText('FATAL'); });
  test('absence on a row', () => { expect(screen.region({ rows: 2 })).not.toContainOnRow(0, 'FATAL'); });
  test('reading', () => { expect(screen).toContainText('> Test'); expect(screen.row(0)).toBe('Pick'); });
  test('frame', async () => { expect(await (await select(process.env.HOW)).waitForFrame('> Test')).toMatchScreenSnapshot(); });`;

cases('replaced screens', (test) => {
  test('a screen that was gone before its wait ended can be read, but matches no golden and proves no absence', async ({
    newProject,
  }) => {
    const project = newProject({ 'a.test.js': TESTS });
    expect(await project.test([], { HOW: 'never' })).toMatchObject({ code: 0 });
    for (const [how, cameAfter] of [
      ['error', '│FATAL'],
      ['revert', '│> Build'],
      ['throw', 'Node.js'],
    ]) {
      const { passed, out } = await project.test([], { HOW: how });
      expect(passed).toEqual(['frame', 'reading']);
      expect(out).toMatch(new RegExp(`take it from waitForFrame[^]*?What came after:[^└]*${cameAfter}`));
    }
  });
});
