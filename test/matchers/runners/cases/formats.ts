import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

const SNAP = '__snapshots__/a.test.js.snap';
const SCREEN = String.raw`renderScreen('\x1b]11;red\x07\x1b[4:3;58;5;' + fs.readFileSync('color') + 'mteh', { cols: 5, rows: 1 })`;

cases('formats', (test) => {
  test('a golden of format 1 passes without the details, until -u upgrades it', async ({ newProject }) => {
    const project = newProject({
      color: '1',
      'a.test.js': `test('a', () => expect(${SCREEN}).toMatchSnapshot());`,
    });
    await project.test();
    expect(project.read(SNAP)).toContain('screen 5x1 cursor 0,3\n');
    project.edit('a.test.js', 'toMatchSnapshot', 'toMatchScreenSnapshot');
    expect((await project.test()).counts).toEqual({ matched: 1 });
    expect((await project.test(['-u'])).counts).toEqual({ updated: 1 });
    expect(project.read(SNAP)).toContain('screen v2 5x1 cursor 0,3 background #ff0000\n');
    project.write({ color: '4' });
    expect((await project.test()).out).toContain('underline colour red → blue');
  });

  test('each kind of golden holds format 2, and a test that fails stores none', async ({ newProject }) => {
    const checks = (name: string) => `
      expect(${SCREEN}).toMatchScreenSnapshot();
      expect(${SCREEN}).toMatchInlineScreenSnapshot();
      await expect(${SCREEN}).toMatchScreenFile('${name}.svg');`;
    const project = newProject({
      color: '1',
      'a.test.js': `test('good', async () => { ${checks('good')} });
        test('bad', async () => { ${checks('bad')} throw new Error('no'); });`,
    });
    await project.test();
    const counts = [SNAP, 'a.test.js', 'good.svg'].map((file) => project.read(file).match(/screen v2/g)?.length);
    expect([counts, project.has('bad.svg')]).toEqual([[1, 1, 1], false]);
    expect((await project.test([], { CI: 'true' })).passed).toEqual(['good']);
  });
});
