// Jest runs this on Node for Windows. Wine does not parse escape codes, so it checks words and not goldens.
const events = require('node:events');
const path = require('node:path');
const { runCommand, spawnTerminal } = require('ttysnap');

const program = path.join(__dirname, 'program.js');
const start = (...args) => spawnTerminal(process.execPath, [program, ...args], { timeout: 60_000 });

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('a terminal knows the pid of its program as soon as it is spawned', async () => {
  const term = await start('stay');
  const { pid } = term;
  await term.waitFor(`pid=${pid};`);
  expect(pid).toBeGreaterThan(0);
});

test('input reaches the program', async () => {
  const term = await start('ask');
  await term.waitFor('name?');
  await term.submit('Ada');
  await expect(term).toContainText('hello-Ada');
});

test('the last output and the exit code arrive', async () => {
  const term = await start('exit', '3');
  await expect(term).toHaveExited({ code: 3 });
  await expect(term).toContainText('leaving');
});

test('close ends the program', async () => {
  const term = await start('stay');
  await term.waitFor('pid=');
  expect(isRunning(term.pid)).toBe(true);
  await term.close();
  expect(isRunning(term.pid)).toBe(false);
});

test('close ends a program that has printed nothing yet', async () => {
  const term = await start('stay');
  await term.close();
  expect(isRunning(term.pid)).toBe(false);
});

test('close ends the children of the program', async () => {
  const term = await start('parent');
  const screen = await term.waitFor(/pid=\d+;/);
  const child = Number(/pid=(\d+)/.exec(screen.text())[1]);
  await term.close();
  expect(isRunning(child)).toBe(false);
});

test('a program whose output ends first is still running, and its real exit code arrives', async () => {
  const spawn = jest.spyOn(require('node-pty'), 'spawn');
  const term = await start('stay');
  const { outSocket } = spawn.mock.results[0].value._agent;
  spawn.mockRestore();
  await term.waitFor('pid=');
  await events.once(outSocket.destroy(), 'close');
  process.kill(term.pid);
  await expect(term).toHaveExited({ code: 1 });
});

test('a file that is no program fails the spawn', async () => {
  const spawning = spawnTerminal('.\\broken.exe', { files: { 'broken.exe': 'text' } });
  await expect(spawning).rejects.toMatchObject({ code: 'SPAWN_FAILED' });
});

test('a batch file gets its arguments as they were given', async () => {
  const args = ['a&b', '^1.2', 'two words', 'x|y>z'];
  const files = { 'save.cmd': `@"${process.execPath}" "${program}" save %*\r\n` };
  const term = await runCommand('.\\save.cmd', args, { files, timeout: 60_000 });
  expect(JSON.parse(term.files()['args.json'])).toEqual(args);
});

test('a variable in an argument of a batch file is not expanded on the way', async () => {
  const files = { 'save.cmd': `@set WORD=inner\r\n@"${process.execPath}" "${program}" save %*\r\n` };
  const term = await runCommand('.\\save.cmd', ['%WORD%'], { files, env: { WORD: 'outer' }, timeout: 60_000 });
  // Wine's cmd.exe, unlike that of Windows, expands the arguments again within the file.
  expect(term.files()['args.json']).toMatch(/^\["(?:%WORD%|inner)"\]$/);
});

test('a line break in an argument of a batch file is refused', async () => {
  await expect(runCommand('.\\a.cmd', ['a\nb'], { files: { 'a.cmd': '' } })).rejects.toThrow('line break');
});
