// Each way to wait on Linux follows the program's time, or else is known not to.
import { describe, expect, test } from 'vitest';
import { runCommand, type TerminalOptions } from '../../../src/index.js';
import { errorOf, fixture, hasTracer, run } from '../../helpers/helpers.js';

const CLOCK = { clock: '2026-01-01T09:00:00Z' };
const PYTHON = '/usr/bin/python3';

async function waitIn(way: string, seconds: number, options: TerminalOptions) {
  const term = await runCommand(PYTHON, [fixture('timeouts.py'), way, String(seconds)], options);
  const [, result, taken] = /^(.*) after (.*)$/.exec(term.transcript.text())!;
  return { result, seconds: Number(taken), skippedSeconds: term.session.clock.leadMs / 1000 };
}

describe.runIf(hasTracer).for([
  ['nanosleep', '0'],
  ['a sleep until a date', '0'],
  ['select', '([], [], [])'],
  ['poll', '[]'],
  ['ppoll', '0'],
  ['epoll', '[]'],
  ['a lock', 'False'],
  ['futex', 'Connection timed out'],
  ['sigtimedwait', 'None'],
  ['alarm', '14'],
  ['setitimer', '14'],
  ['a POSIX timer', '14'],
  ['a timerfd at a date', '1'],
  ['a timerfd that has moved', '1'],
  ['a timerfd that repeats', '4'],
  ['VTIME', "b''"],
  ['poll among ignored signals', '0'],
  ['epoll among ignored signals', '1'],
  ['a sleep that a handler ends', "('Interrupted system call', 2.5)"],
])('%s', ([way, result]) => {
  test('takes exactly its time on a clock', async () => {
    const waited = await waitIn(way, 20, CLOCK);
    expect(waited.result).toBe(result);
    // A date in seconds has too few digits for a whole millisecond.
    expect(waited.seconds).toBeOneOf(way.includes('date') ? [20, 20.001] : [20]);
  });

  test('is skipped by fastForward', async () => {
    const waited = await waitIn(way, 20, { fastForward: true });
    expect(waited.result).toBe(result);
    expect(waited.seconds).toBeGreaterThanOrEqual(20);
    expect(waited.skippedSeconds).toBeGreaterThan(10);
  });
});

describe.runIf(hasTracer)('a timeout that the kernel counts', () => {
  test('follows a clock, if it is that of a read from a socket', async () => {
    expect(await waitIn('SO_RCVTIMEO', 20, CLOCK)).toMatchObject({ result: 'would block', seconds: 20 });
  });

  test.for(['SO_RCVTIMEO', 'SO_SNDTIMEO'])('is waited for by fastForward, with %s', async (way) => {
    const waited = await waitIn(way, 0.2, { fastForward: true });
    expect(waited.result).toBe('would block');
    expect(waited.skippedSeconds).toBeLessThan(0.05);
  });

  test.for(['SO_SNDTIMEO', 'VTIME between bytes'])(
    'fails a clock with its cause and its thread, with %s',
    async (way) => {
      expect(await errorOf(() => waitIn(way, 20, CLOCK))).toMatchObject({
        code: 'UNSUPPORTED',
        message: expect.stringContaining(
          `The thread "python3" waits with a timeout that the kernel counts in real time (${way})`,
        ),
      });
    },
  );
});

describe.runIf(hasTracer)('on a clock', () => {
  test('very short sleeps add up', async () => {
    expect((await waitIn('naps', 0.2, CLOCK)).seconds).toBeCloseTo(0.2, 1);
  });

  test('all processes share the time, and the earlier timer runs first', async () => {
    const term = await run('(sleep 20; date +late:%T) & timeout 9 sleep 30; date +$?:%T; wait', CLOCK);
    expect(term.transcript.lines()).toEqual(['124:09:00:09', 'late:09:00:20']);
  });

  test('a program that asks the kernel for the time gets the same as from its library', async () => {
    const script = `import ctypes, time; libc = ctypes.CDLL(None); now = (ctypes.c_long * 2)()
time.sleep(1.5)
libc.syscall(228, 0, now); print(*now)
libc.syscall(96, now, None); print(*now)
libc.gettimeofday(now, None); print(*now)
print(libc.syscall(201, None), libc.time(None), time.time())`;
    const term = await runCommand(PYTHON, ['-c', script], { clock: 60_000 });
    expect(term.transcript.lines()).toEqual(['61 500000000', '61 500000', '61 500000', '61 61 61.5']);
  });
});
