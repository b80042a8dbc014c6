import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

const TESTS = `const run = async (script = 'sh tool.sh') => {
  const term = await sh(script, { stderr: 'pipe' });
  await term.waitForExit();
  return term;
};
test('stored', async () => { await expect((await run()).transcript).toMatchScreenSnapshot(); });
test('inline', async () => { await expect((await run()).transcript).toMatchInlineScreenSnapshot(); });
test('file', async () => { await expect((await run()).transcript).toMatchScreenFile('tool.txt'); });
test('nested', async () => { expect({ all: (await run()).transcript, z: 1 }).toMatchSnapshot(); });
test('empty', async () => { await expect((await run('true')).stderr).toMatchScreenSnapshot(); });
`;

cases('transcripts', (test) => {
  test('a transcript is stored in each way, fails when wrong, and is reviewed', async ({ newProject }) => {
    const tool = `printf '\\033[32mok\\033[m \`\${x}\`\\n'; echo 'warn,' >&2`;
    const project = newProject({ 'a.test.js': TESTS, 'tool.sh': tool });
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 5 } });
    const golden = 'transcript exit 0\n│ ‹green:ok› `${x}`\n├ stderr\n│ warn,';
    expect(project.read('tool.txt')).toBe(`${golden}\n`);
    const { screens } = JSON.parse((await project.cli('show', '--json', '__snapshots__/a.test.js.snap')).stdout);
    expect(screens.map((each: any) => each.golden)).toEqual(['transcript exit 0', golden, golden]);
    await project.commit();

    project.edit('tool.sh', '32m', '31m');
    expect(await project.test()).toMatchObject({ failed: ['file', 'inline', 'nested', 'stored'] });
    expect((await project.cli('report')).stdout).toContain('4 failed tests');
    expect(await project.test(['-u'])).toMatchObject({ code: 0 });
    expect((await project.cli('diff')).stdout).toContain('The same change in 4 goldens:\n    "ok": fg green → red');
  });
});
