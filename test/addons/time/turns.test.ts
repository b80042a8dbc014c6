// On a clock that stands still, nothing in a program races.
import { describe, expect, test } from 'vitest';
import { runCommand, spawnTerminal } from '../../../src/index.js';
import { hasTracer } from '../../helpers/helpers.js';

const CLOCK = { clock: 0 };
const PYTHON = '/usr/bin/python3';
const linesOf = async (command: string, ...args: string[]) =>
  (await runCommand(command, args, CLOCK)).transcript.lines();
const python = (script: string) => linesOf(PYTHON, '-c', script);

describe.runIf(hasTracer)('turns', () => {
  test('threads that wake at once run one after the other, the oldest first', async () => {
    const script = `import hashlib, os, select, threading
bell, ring = os.pipe()
def work(name, megabytes):
    select.select([bell], [], []); hashlib.md5(bytes(megabytes << 20)); print(name)
for job in ('slow', 20), ('quick', 0): threading.Thread(target=work, args=job).start()
os.write(ring, b'.')`;
    expect(await python(script)).toEqual(['slow', 'quick']);
  });

  test('a child runs until it sleeps, before its parent goes on', async () => {
    const script = '(i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; echo child) & echo parent; wait';
    expect(await linesOf('sh', '-c', script)).toEqual(['child', 'parent']);
  });

  test('a write that has to wait for the terminal keeps its turn', async () => {
    const script = "(printf '%0200000d\\rchild\\033[K\\n' 0) & echo parent; wait";
    expect((await linesOf('sh', '-c', script)).at(-1)).toBe('parent');
  });

  test.for([
    ['yields', 'os.sched_yield()'],
    ['polls', 'select.select([], [], [], 0)'],
    ['spins', 'pass'],
  ])('a process that %s until another has run does not wait for ever', async ([, pause]) => {
    const script = `import mmap, os, select
flag = mmap.mmap(-1, 1)
if os.fork() == 0:
    while not flag[0]: ${pause}
    print('seen'); os._exit(0)
flag[0] = 1; os.wait()`;
    expect(await python(script)).toEqual(['seen']);
  });

  test('threads take turns again after one has computed for long', async () => {
    const script = `import hashlib, os, select, threading, time
def work(bell, name, megabytes):
    select.select([bell], [], []); hashlib.md5(bytes(megabytes << 20)); print(name, flush=True)
early, late = os.pipe(), os.pipe()
for job in (early[0], 'starved', 0), (late[0], 'slow', 20), (late[0], 'quick', 0):
    threading.Thread(target=work, args=job).start()
os.write(early[1], b'.')
while time.process_time() < 1.3: hashlib.md5(bytes(1 << 20))
os.write(late[1], b'.')`;
    const run = await runCommand(PYTHON, ['-c', script], { ...CLOCK, timeout: 20_000 });
    expect(run.transcript.lines()).toEqual(['starved', 'slow', 'quick']);
  });

  test('a loop that polls until its clock is past the present ends', async () => {
    const script = `from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(2) as pool: print(list(pool.map(abs, [-1, -2])))`;
    expect(await python(script)).toEqual(['[1, 2]']);
  });

  test('a query is answered when the program sleeps, and before its clock moves', async () => {
    const script = `import os, select, time, tty
tty.setcbreak(0); os.write(1, b'\\x1b[5n')
while time.process_time() < 0.2: pass
print(select.select([0], [], [], 0)[0], select.select([0], [], [], 0.01)[0], time.time())`;
    expect(await python(script)).toEqual(['[] [0] 0.0']);
  });

  test('a program that never sleeps gets its answer too', async () => {
    const script = `import os, select, tty
tty.setcbreak(0); os.write(1, b'\\x1b[5n')
while not select.select([0], [], [], 0)[0]: sum(range(100000))
print('answered')`;
    expect(await python(script)).toEqual(['answered']);
  });

  test('a timer with no delay runs before the next key, however long the first has taken', async () => {
    const script = `import os, time, tty
tty.setcbreak(0); print('up'); os.read(0, 1)
while time.process_time() < 0.6: pass
time.sleep(0.001); print('slept', len(os.read(0, 1))); os.read(0, 1)`;
    const term = await spawnTerminal(PYTHON, ['-c', script], { ...CLOCK, ready: 'up' });
    const before = term.clock.now();
    await term.press('a');
    await term.press('b');
    expect([term.screen().text(), term.clock.now() - before]).toEqual(['up\nslept 1', 1]);
  });

  test('a program has one processor', async () => {
    expect(await linesOf('nproc')).toEqual(['1']);
  });
});
