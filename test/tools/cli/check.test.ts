import { expect, test } from 'vitest';
import { need } from '../../helpers/helpers.js';
import { json, workspace } from '../../helpers/workspace.js';

async function showing(script: string) {
  const project = workspace();
  await project.cli('open', 'app', '--cols', '20', '--rows', '3', '--', 'sh', '-c', script);
  return project;
}

test('a shell script writes, compares and updates a golden', async () => {
  const project = workspace({
    'test.sh': `set -e
      trap 'ttysnap close --all >/dev/null' EXIT
      ttysnap open app --cols 20 --rows 3 -- sh -c "read name; echo $GREETING \\$name; read x" >/dev/null
      ttysnap exec app you
      ttysnap check app goldens/app.screen --after ' you' --timeout "$TIMEOUT" "$@"`,
  });
  const run = (env: Record<string, string>, ...flags: string[]) =>
    project.exec('sh', ['test.sh', ...flags], { TIMEOUT: '30000', ...env });

  expect(await run({ GREETING: 'hello', CI: 'true' })).toMatchObject({
    code: 1,
    out: expect.stringContaining('none is written in CI'),
  });
  expect(project.has('goldens')).toBe(false);
  expect(await run({ GREETING: 'hello' })).toMatchObject({ code: 0, out: 'Wrote goldens/app.screen.\n' });
  const golden = project.read('goldens/app.screen');
  expect(await run({ GREETING: 'hello', CI: 'true' })).toMatchObject({ code: 0, out: '' });

  const wrong = await run({ GREETING: 'howdy', TIMEOUT: '2000' });
  expect([wrong.code, wrong.stdout, project.read('goldens/app.screen')]).toEqual([1, '', golden]);
  expect(wrong.stderr).toMatch(/does not match[^]*hello[^]*howdy[^]*with -u/);

  expect(await run({ GREETING: 'howdy' }, '-u')).toMatchObject({ code: 0, out: 'Updated goldens/app.screen.\n' });
  expect(project.read('goldens/app.screen')).toBe(golden.replace('hello', 'howdy'));
});

test('Python reads the verdict as JSON', async ({ skip }) => {
  need(skip, 'python3');
  const project = workspace({
    'test.py': `import json, subprocess
def ttysnap(*args):
    done = subprocess.run(["ttysnap", "--json", *args], capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)
ttysnap("open", "app", "--", "sh", "-c", "echo ready; cat")
verdicts = [ttysnap("check", "app", "a.screen", "--after", "ready"), ttysnap("check", "app", "a.screen")]
ttysnap("type", "app", "x")
verdicts.append(ttysnap("check", "app", "a.screen", "--timeout", "500"))
print(json.dumps(verdicts))`,
  });
  expect(JSON.parse((await project.exec('python3', ['test.py'])).stdout)).toEqual([
    [0, { file: 'a.screen', status: 'added' }],
    [0, { file: 'a.screen', status: 'matched' }],
    [1, { error: { code: 'MISMATCH', message: expect.stringContaining('"a.screen" does not match') } }],
  ]);
});

test('the flags choose what goes into the golden', async () => {
  const project = await showing(String.raw`printf '\033[1mone\033[m 123 abc\n2\n3\n4\n5'; read x`);
  await project.cli(
    'check',
    'app',
    'a.txt',
    '--transcript',
    '--mask',
    String.raw`\d{3}`,
    '--mask',
    'b.',
    '--no-styles',
  );
  expect(project.read('a.txt')).toMatch(/^transcript[^]*one \S{3} a\S\S\n/);
  expect(project.read('a.txt')).not.toMatch(/bold|123|abc/);
  await project.cli('check', 'app', 'with.screen');
  await project.cli('check', 'app', 'without.screen', '--no-cursor');
  expect(['with.screen', 'without.screen'].map((name) => project.read(name).includes('cursor'))).toEqual([true, false]);
});

test('a program that has crashed fails each check, and gives no golden', async () => {
  const project = await showing('printf half; kill -SEGV $$');
  for (const flags of [[], ['-u']]) {
    const { error } = await json(project, 'check', 'app', 'a.screen', ...flags);
    expect(error).toEqual({ code: 'PROCESS_EXITED', message: expect.stringContaining('SIGSEGV') });
  }
  expect(project.has('a.screen')).toBe(false);
});

test('a wrong call exits with 2, and a file that is no golden is kept', async () => {
  const project = await showing('echo hi; read x');
  project.write({ 'notes.txt': 'my notes' });
  const calls = [['notes.txt', '-u'], ['a.snap'], ['a.screen', '--mask', '('], ['a.screen', '--timeout', '-1']];
  for (const args of calls) {
    expect((await project.cli('check', 'app', ...args)).code, String(args)).toBe(2);
  }
  expect([project.read('notes.txt'), project.has('a.screen')]).toEqual(['my notes', false]);
});

test('check refuses a screen that has lost the top of a command, and names the flags', async () => {
  const project = await showing('seq 9');
  const { code, out } = await project.cli('check', 'app', 'a.screen');
  expect([code, project.has('a.screen')]).toEqual([1, false]);
  expect(out).toMatch(/pass --transcript\n.*open the tab with --rows 10/);
});

test('check --expect-exit fails for a program that goes on', async () => {
  const project = await showing('echo up; read x');
  const { code, out } = await project.cli('check', 'app', 'a.screen', '--expect-exit', '2');
  expect([code, project.has('a.screen')]).toEqual([1, false]);
  expect(out).toContain('expected to end with { code: 2 }, but it was still running');
});
