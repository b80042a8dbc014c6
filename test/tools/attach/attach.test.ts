import { expect, test } from 'vitest';
import { fixture } from '../../helpers/helpers.js';
import { inTerminal, json, workspace } from '../../helpers/workspace.js';

async function attached() {
  const project = workspace();
  await project.cli(
    'open',
    't',
    '--',
    process.execPath,
    fixture('reads.js'),
    '\x1b[?1;1000;1006h\x1b[>1u\x1b[32mgreen\x1b[m ',
  );
  const term = await inTerminal(project, ['attach', 't'], { ready: 'listening' });
  await expect(term).toHaveMode('kittyKeyboard');
  return { project, term };
}

test('attach shows the tab in colour, forwards keys, mouse and size, and draws only what changed', async () => {
  const { project, term } = await attached();
  await expect(term.getByText('green')).toHaveCellStyle({ fg: 'green' });
  await term.resize(50, 9);
  await project.cli('wait', 't', 'listening');
  await term.press('Shift+Enter');
  await term.waitFor('[13;2u');
  expect((await json(project, 'list')).tabs).toMatchObject([{ cols: 50, rows: 9 }]);
  const drawn = term.output().length;
  await term.mouse.down({ row: 1, col: 2 });
  await term.waitFor('[<0;3;2M');
  expect(term.output().slice(drawn)).not.toContain('listening');

  await term.press('Ctrl+]');
  await expect(term).toHaveRestoredTerminal();
  await expect(term).toMatchScreen('Detached from t.');
  expect((await json(project, 'list')).tabs).toMatchObject([{ exit: null }]);
});

test.each(['a signal', 'close', 'close --all'])('the terminal is restored after %s', async (cause) => {
  const { project, term } = await attached();
  await (cause === 'a signal' ? term.signal('SIGTERM') : project.cli('close', cause === 'close' ? 't' : '--all'));
  await expect(term).toHaveRestoredTerminal();
  if (cause === 'close --all') {
    await expect(term).toHaveExited({ code: 1 });
  }
});

test('without a terminal, attach fails and changes nothing', async () => {
  const project = workspace();
  await project.cli('open', 't', '--cols', '33');
  expect(await project.cli('attach', 't')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('needs a terminal'),
  });
  expect((await json(project, 'list')).tabs).toMatchObject([{ cols: 33 }]);
});
