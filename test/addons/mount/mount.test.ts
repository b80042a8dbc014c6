import '../../../src/mount.js';
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline/promises';
import * as clack from '@clack/prompts';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { mountTerminal, renderScreen, type TerminalIo } from '../../../src/index.js';
import { prompts } from '../../fixtures/components.js';
import { errorOf, sh } from '../../helpers/helpers.js';

/** A component in raw mode that calls `onKey` for each read. */
const keys = (onKey: (key: string, io: TerminalIo) => unknown) => (io: TerminalIo) => {
  io.stdin
    .setRawMode(true)
    .setEncoding('utf8')
    .on('data', (key) => onKey(String(key), io));
  io.stdout.write('ready\n');
};

test.each(['inquirer', 'clack'] as const)('%s gives its answer, and exits', async (name) => {
  const term = await mountTerminal(prompts[name]);
  await term.press('Down', 'Enter');
  expect(term.exit).toEqual({ code: 0, signal: null });
  expect(await term.result).toBe('Test');
  await expect(term).toHaveRestoredTerminal();
});

test('node:readline edits a line', async () => {
  const term = await mountTerminal((io) => createInterface(io).question('Name? '));
  await term.type('Bo');
  await term.press('Left', 'r', 'Enter');
  expect(await term.result).toBe('Bro');
  expect(term.transcript.text()).toBe('Name? Bro');
});

describe('the streams act as a PTY does', () => {
  test('in line mode, for any keys', async () => {
    const typed = fc.array(fc.constantFrom('a', 'é', ' ', '-', '\x7f', '\x15', '\x17', '\x01'), { maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(typed, async (chars) => {
        const text = `${chars.join('')}\r`;
        await using real = await sh('IFS= read -r line; printf "[%s]" "$line"');
        await using mounted = await mountTerminal(
          ({ stdin, stdout }) =>
            new Promise((resolve) =>
              stdin.once('data', (line) => resolve(stdout.write(`[${String(line).slice(0, -1)}]`))),
            ),
          { cols: 40, rows: 6 },
        );
        for (const term of [real, mounted]) {
          await term.write(text);
          await term.waitForExit();
        }
        expect(String(mounted.screen())).toBe(String(real.screen()));
      }),
      { numRuns: 60 },
    );
  });

  test('LF alone returns the cursor', async () => {
    const term = await mountTerminal(({ stdout }) => void stdout.write('a\nb\vc\fd'));
    const real = await sh(String.raw`printf 'a\nb\vc\fd'`);
    await real.waitForExit();
    expect(term.screen().text()).toBe(real.screen().text());
  });

  test('Ctrl+D ends the input', async () => {
    const term = await mountTerminal(
      ({ stdin }) => new Promise((resolve) => stdin.on('end', () => resolve('end')).resume()),
    );
    await term.press('Ctrl+D');
    expect(await term.result).toBe('end');
  });

  test('a resize is an event', async () => {
    const term = await mountTerminal(
      ({ stdout }) => void stdout.on('resize', () => stdout.write(`${stdout.getWindowSize()}`)),
    );
    await term.resize(30, 5);
    expect(term.screen().text()).toBe('30,5');
  });

  test('queries are answered, and clicks arrive', async () => {
    const reads: string[] = [];
    const term = await mountTerminal((io) => {
      keys((key) => reads.push(key))(io);
      io.stdout.write('\x1b[?1000;1006h\x1b[6n');
    });
    await term.getByText('ready').click();
    expect(reads).toEqual(['\x1b[2;1R', '\x1b[<0;3;1M', '\x1b[<0;3;1m']);
  });

  test('raw mode that is left on is noticed', async () => {
    const term = await mountTerminal(async ({ stdin }) => void stdin.setRawMode(true));
    await expect(expect(term).toHaveRestoredTerminal()).rejects.toThrow('echo switched off');
  });
});

test('with raw: true, an emulator takes LF as it comes', () => {
  expect(renderScreen('a\nb', { raw: true }).text()).toBe('a\n b');
});

describe('an input call resolves once the component has dealt with it', () => {
  test.each<[string, (done: () => void) => unknown]>([
    ['a chain of immediates', (done) => setImmediate(() => setImmediate(() => setImmediate(done)))],
    ['a file read', (done) => readFile(import.meta.filename).then(done)],
    ['a short timer', (done) => setTimeout(() => setTimeout(done, 5), 20)],
  ])('after %s', async (_, later) => {
    const done = vi.fn();
    const term = await mountTerminal(keys(() => later(done)));
    await term.press('a');
    expect(done).toHaveBeenCalledOnce();
  });

  test.each<[string, (again: () => void) => unknown]>([
    ['immediates', (again) => setImmediate(again)],
    ['timers', (again) => setTimeout(again, 1)],
  ])('even beside an endless chain of %s', async (_, later) => {
    const onKey = vi.fn();
    const term = await mountTerminal((io) => {
      keys(onKey)(io);
      const loop = () => io.signal.aborted || later(loop);
      loop();
    });
    await term.press('a');
    expect(onKey).toHaveBeenCalledOnce();
  });
});

describe('settling', () => {
  // No wait could sit this window out, so one that ends has had proof.
  const settle = 3_600_000;

  test('a component with nothing pending is settled at once', async () => {
    const term = await mountTerminal(
      keys(() => {}),
      { settle },
    );
    expect((await term.waitForSettled()).text()).toBe('ready');
  });

  test('so is one whose timer is due after the window', async () => {
    const term = await mountTerminal(
      keys(() => setTimeout(() => {}, settle * 2)),
      { settle },
    );
    await term.press('a');
    expect((await term.waitForSettled()).text()).toBe('ready');
  });

  test('a timer that is due within the window is waited for', async () => {
    const term = await mountTerminal(
      keys((_, { stdout }) => setTimeout(() => stdout.write('late'), 200)),
      { settle },
    );
    await term.press('a');
    expect((await term.waitForSettled()).text()).toBe('ready\nlate');
  });

  test('so is a child process', async () => {
    const term = await mountTerminal(
      keys((_, { stdout }) => execFile('sleep', ['0.2'], () => stdout.write('late'))),
      { settle },
    );
    await term.press('a');
    expect((await term.waitForSettled()).text()).toBe('ready\nlate');
  });

  test("under fake timers, a prompt answers, and time is the test's to move", async () => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const term = await mountTerminal(async (io) => {
      await prompts.inquirer(io);
      await new Promise((resolve) => setTimeout(resolve, 5000));
      io.stdout.write('five seconds');
    });
    await term.press('Enter');
    await expect(term).not.toContainText('five seconds');
    vi.advanceTimersByTime(5000);
    await expect(term).toContainText('five seconds');
  });
});

describe('a component that throws', () => {
  const error = new Error('its own');
  const fail = () => {
    throw error;
  };

  test('at once fails the mount with its own error', async () => {
    await expect(mountTerminal(fail)).rejects.toBe(error);
  });

  test.each<[string, () => unknown]>([
    ['a handler', fail],
    ['an async handler', async () => fail()],
    ['a timer', () => setTimeout(fail)],
    ['an immediate', () => setImmediate(fail)],
  ])('in %s fails the input call, and every matcher after it', async (_, onKey) => {
    const term = await mountTerminal(keys(onKey));
    await expect(term.press('a')).rejects.toBe(error);
    await expect(expect(term).toContainText('ready')).rejects.toBe(error);
  });

  test('in the callback of a child fails the wait that is under way, and not the worker', async () => {
    const term = await mountTerminal(keys(() => execFile('true', fail)));
    await expect(term.press('a').then(() => term.waitFor('never'))).rejects.toBe(error);
  });

  test('later fails the wait that is under way', async () => {
    const term = await mountTerminal(keys(() => setTimeout(fail, 100)));
    await expect(term.press('a').then(() => term.waitFor('never'))).rejects.toBe(error);
  });
});

test('a failure shows the rejection that ended the component', async () => {
  const term = await mountTerminal(() => Promise.reject(new Error('no config')), { expectExit: { code: 1 } });
  expect((await errorOf(() => term.waitFor('ready'))).message).toMatch(/rejected with: Error: no config\n +at /);
});

describe('the worker outlives', () => {
  test('Ctrl+C in a prompt', async () => {
    const term = await mountTerminal(prompts.inquirer);
    const { result } = term;
    await term.interrupt();
    await expect(result).rejects.toMatchObject({ name: 'ExitPromptError' });
  });

  test('Ctrl+C in line mode', async () => {
    const term = await mountTerminal(() => {});
    await term.interrupt();
    expect([term.exit, term.screen().text()]).toEqual([{ code: null, signal: 'SIGINT' }, '^C']);
  });

  test('Ctrl+Z in readline', async () => {
    const term = await mountTerminal((io) => createInterface(io).question('? '));
    await term.press('Ctrl+Z');
    expect(term.isAlive).toBe(true);
  });

  test('process.exit, which stops only the component', async () => {
    const after = vi.fn();
    const term = await mountTerminal(
      keys(() => after(process.exit(3))),
      { expectExit: { code: 3 } },
    );
    await term.press('a');
    expect([term.exit, after.mock.calls]).toEqual([{ code: 3, signal: null }, []]);
  });

  test('a signal to itself', async () => {
    const term = await mountTerminal(keys(() => process.kill(process.pid, 'SIGINT')));
    await term.interrupt();
    expect(term.exit).toEqual({ code: null, signal: 'SIGINT' });
  });
});

test('closing takes back timers, listeners and patches', async () => {
  const state = () => [
    process.eventNames().map((name) => [name, process.listenerCount(name)]),
    Reflect.get(process, 'emit'),
    Reflect.get(process, 'exit'),
    console.log,
  ];
  const before = state();
  let timer: any;
  const term = await mountTerminal((io) => {
    clack.spinner({ output: io.output, signal: new AbortController().signal }).start('Working');
    timer = setInterval(() => {}, 1000);
    console.log = () => {};
    return prompts.inquirer(io);
  });
  await term.kill();
  expect(state()).toEqual(before);
  expect(timer._destroyed).toBe(true);
});

test('closing one terminal leaves the timers of another', async () => {
  const other = await mountTerminal(keys((_, { stdout }) => setTimeout(() => stdout.write('late'), 100)));
  const term = await mountTerminal(keys(() => {}));
  await other.press('a');
  await term.close();
  await expect(other).toContainText('late');
});

test('what needs a process is refused', async () => {
  const term = await mountTerminal(() => {});
  expect(() => term.pid).toThrow('has no process');
  await expect(term.signal('SIGTERM')).rejects.toThrow('has no process');
  await expect(mountTerminal(() => {}, { env: {} } as never)).rejects.toThrow('cannot take env');
});
