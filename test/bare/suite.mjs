// The short suite. It runs from the packed package, as a user who is not root, on a system with next to no programs.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { closeAllTerminals, configure, mountTerminal, runCommand, spawnNode, spawnShell, spawnTerminal } from 'ttysnap';
import { assertGolden } from 'ttysnap/assert';

// An emulated processor is slow.
configure({ timeout: 120_000, cols: 30, rows: 5 });

const sh = (script, options) => spawnTerminal('sh', ['-c', script], options);
const run = (script, options) => runCommand('sh', ['-c', script], options);

function isRunning(pid) {
  try {
    return !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z');
  } catch {
    return false;
  }
}

afterEach(() => {
  delete process.env.TTYSNAP_PORTABLE;
  return closeAllTerminals();
});

await test('this is the system that the suite is meant for', () => {
  assert.equal(process.arch, process.env.EXPECTED_ARCH);
  assert.notEqual(process.getuid(), 0);
  for (const program of ['ps', 'ss', 'python3', 'git', 'cc']) {
    assert.equal(spawnSync(program, ['--version']).error?.code, 'ENOENT', program);
  }
});

await test('a menu in Node gives the stored golden, and another screen does not', async () => {
  const term = await spawnTerminal('node', ['menu.js'], { rows: 7, ready: 'Pick a task' });
  await term.press('Down');
  await assertGolden(term, 'menu.screen');
  await term.press('Down');
  await assert.rejects(assertGolden(term, 'menu.screen', { timeout: 500 }), { name: 'AssertionError' });
});

for (const [name, command, args] of [
  ['read', 'sh', ['-c', 'echo ready; read x']],
  ['a long sleep', 'sh', ['-c', 'echo ready; sleep 600']],
  ['select', 'perl', ['-e', 'print "ready\\n"; select my $set = "\\1", undef, undef, 600']],
  ['epoll and futexes', 'node', ['-e', 'process.stdin.resume(); console.log("ready")']],
]) {
  await test(`the probe proves a program idle that waits in ${name}`, async () => {
    const term = await spawnTerminal(command, args, { ready: 'ready' });
    assert.equal(await term.whyNotIdle(), undefined);
  });
}

await test('the probe sees a timer, also that of an orphan, and a wait outlasts it', async () => {
  const orphan = `(env -i setsid perl -e 'select undef, undef, undef, 1.5; print "late\\n"' &)`;
  const term = await sh(`${orphan}; echo ready; read x`, { settle: 3000 });
  assert.match((await term.waitForSettled()).text(), /ready\nlate/);
});

await test("the status is the program's own", async () => {
  for (const [script, expectExit] of [
    ['exit 139', { code: 139 }],
    ['ulimit -c 0; kill -SEGV $$', { signal: 'SIGSEGV' }],
    ['ulimit -c 0; kill -QUIT $$', { signal: 'SIGQUIT' }],
  ]) {
    const term = await run(script, { expectExit });
    assert.deepEqual(await term.waitForExit(), { code: null, signal: null, ...expectExit });
  }
});

await test('the terminal has its settings and its size, and a resize arrives', async () => {
  const term = await sh('stty -a | grep -o " iutf8"; stty size; read x; stty size; read x', { ready: ' iutf8\n5 30' });
  await term.resize(40, 9);
  await term.submit();
  await term.waitFor('9 40');
});

await test('piped streams can be opened by name', async () => {
  const stdin = 'Grüße\n'.repeat(30_000);
  const term = await run('cat /dev/stdin >/dev/stdout; echo done >/dev/stderr', {
    stdin,
    stdout: 'pipe',
    stderr: 'pipe',
  });
  assert.equal(term.stdout.raw(), stdin);
  assert.equal(term.stderr.raw(), 'done\n');
});

await test("a helper's output arrives", async () => {
  const term = await runCommand('bash', ['-c', 'exec > >(tee /dev/null); echo one']);
  assert.equal(term.transcript.text(), 'one');
});

await test('a stub answers, and a shell runs a line', async () => {
  const shell = await spawnShell('bash', { commands: { git: () => 'main\n' } });
  assert.equal((await shell.run('git branch')).output, 'main');
});

await test('a Node program runs on a virtual clock', async () => {
  writeFileSync('hour.js', 'console.log("wait"); setTimeout(() => console.log(new Date().getUTCHours()), 3_600_000)');
  const term = await spawnNode('hour.js', { clock: '2026-01-01T09:00:00Z', ready: 'wait' });
  await term.clock.advance(3_600_000);
  await term.waitFor('wait\n10');
});

for (const [system, daemon] of [
  ['', 'env -i setsid sleep 600'],
  ['no-adoption', 'setsid sleep 600'],
]) {
  await test(`close ends "${daemon}" ${system && `with ${system}`}`, async () => {
    process.env.TTYSNAP_PORTABLE = system;
    const term = await run(`${daemon} & echo $!`);
    const pid = Number(term.transcript.text());
    assert.equal(isRunning(pid), true);
    await term.close();
    assert.equal(isRunning(pid), false);
  });
}

await test('on x64, any program has a clock, but a setuid one fails; elsewhere, a clock is refused', async () => {
  const options = { clock: '2026-01-01T09:00:00Z', seed: 1 };
  if (process.arch !== 'x64') {
    return assert.rejects(run('true', options), /needs Linux on x64/);
  }
  assert.equal((await run('sleep 90; date +%T', options)).transcript.text(), '09:01:30');
  return assert.rejects(run('su --version; sleep 1', options), /is setuid, and gains no rights/);
});

await test("a mount's orphans end with it", async () => {
  const term = await mountTerminal(({ stdout }) => void spawn('sh', ['-c', 'sleep 600 & echo $!']).stdout.pipe(stdout));
  const pid = Number((await term.waitFor(/\d/)).text());
  assert.equal(isRunning(pid), true);
  await term.close();
  assert.equal(isRunning(pid), false);
});

await test(
  'a killed test leaves no process, and no folder that its program has locked',
  { timeout: 240_000 },
  async () => {
    const program = 'mkdir -p a/b; chmod 0 a; trap "" HUP; sleep 600 & echo $!; wait';
    const script = `import { spawnTerminal } from 'ttysnap';
    const term = await spawnTerminal('sh', ['-c', ${JSON.stringify(program)}], { files: {}, ready: /\\d/, timeout: 120000 });
    console.log(JSON.stringify([Number(term.screen().text()), term.cwd, term.home]));`;
    writeFileSync('owner.js', script);
    const owner = spawn('node', ['owner.js'], { stdio: ['ignore', 'pipe', 'inherit'] });
    const [pid, ...folders] = JSON.parse(String(await once(owner.stdout, 'data')));
    const leftovers = () => [isRunning(pid), ...folders.map(existsSync)];
    assert.deepEqual(leftovers(), [true, true, true]);
    owner.kill('SIGKILL');
    while (leftovers().includes(true)) {
      await pause(50);
    }
  },
);
