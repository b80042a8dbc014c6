import { expect, test } from 'vitest';
import { fixture } from '../../helpers/helpers.js';
import { batch, json, workspace } from '../../helpers/workspace.js';

const OPEN = `open app --ready Build -- '${process.execPath}' '${fixture('tasks.cjs')}'`;
const NOTES = `---
Highlighted (inverse): row 1 "Test"
Styled: row 2 "q quits" black
Unreadable: row 2 "q quits" #23262d on #16181d
Cursor: row 2, col 7
`;

test('an input prints the screen with its notes, and a pipe gets the text of snapshot alone', async () => {
  const project = workspace();
  await batch(project, OPEN);
  const text = 'Build\nTest\nq quits\n';
  expect((await project.cli('press', 'app', 'Down', '--snapshot')).stdout).toBe(text + NOTES);
  expect(await project.cli('snapshot', 'app')).toMatchObject({ stdout: text, stderr: NOTES });
  expect(await project.cli('snapshot', 'app', '--format', 'text')).toMatchObject({ stdout: text, stderr: '' });
  expect((await json(project, 'press', 'app', 'q', '--snapshot')).notes).toContain('The program exited with code 0.');
});

test('a script as an editor saves it runs line by line, and nothing in it is expanded', async () => {
  const project = workspace();
  const lines = [
    '\ufeff# A comment',
    OPEN,
    '',
    'ttysnap press app a',
    'type app "$HOME *"',
    'snapshot app --format text',
  ];
  expect(await batch(project, `${lines.join('\r\n')}\r\n`)).toMatchObject({
    code: 0,
    out: '=== line 6: snapshot\nBuild\nTest\nAdd a task: $HOME *\n',
  });
});

test.each([
  ['wait app never --timeout 10', 1, 'while waiting for "never"'],
  ['press app hello', 2, 'To send text, use `type`.'],
  ["type app it's", 2, 'is not closed'],
  ['snapshto app', 2, 'Did you mean "snapshot"?'],
  ['attach app', 2, 'no command that batch can run'],
  ['press app --nope', 2, "unknown option '--nope'"],
  ["exec sh '(exit 7)' --wait", 7, 'exited with code 7'],
])('%s stops the batch', async (line, code, message) => {
  const project = workspace();
  const result = await batch(project, `${OPEN}\n${line}\nclose app`);
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(/^ttysnap: Line 2 failed/) });
  expect(result.stderr).toContain(message);
  expect((await json(project, 'list')).tabs[0].name).toBe('app');
});

test('with --json each command prints one object, also after the runtime has been stopped', async () => {
  const { stdout } = await batch(workspace(), 'open a\nclose --all\nlist\nopen b\nclose c', '--json');
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([{ name: 'a' }, { closed: ['a'] }, { tabs: [] }, { name: 'b' }, { error: { code: 'UNKNOWN_TAB' } }]);
});
