import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Terminal } from '../../../src/index.js';
import { printGolden } from '../../../src/screen/golden/print.js';
import { parseCast, printCast } from '../../../src/tools/trace/cast.js';
import { startTrace, recorderOf } from '../../../src/tools/trace/recorder.js';
import { replay } from '../../../src/tools/trace/replay.js';
import { describePiped, gridOfFrame, type Timeline } from '../../../src/tools/trace/timeline.js';
import { output } from '../../helpers/arbitraries.js';
import { sh } from '../../helpers/helpers.js';
import { BLUE, kitty, sixel } from '../../helpers/images.js';
import { rounds } from '../../helpers/rounds.js';
import { scripted } from '../../helpers/scripted.js';

const traceOf = ({ session }: Terminal) => printCast(recorderOf(session)!.cast('a test', session.secrets.redactor));

function replayed(term: Terminal) {
  const { cast, problems } = parseCast(traceOf(term), 'a.cast');
  expect(problems).toEqual([]);
  return replay(cast!);
}

const goldenAt = (timeline: Timeline, frame: number) => printGolden(gridOfFrame(timeline, timeline.frames[frame]));

function traced(options = {}) {
  const { term, program } = scripted(options);
  startTrace(term.session);
  return { term, program, session: term.session };
}

/** It draws nothing, and fills half of what a trace keeps. */
const FILLER = `\x1b]777;${'x'.repeat(500_000)}\x07`;

test('for any output, resizes and cuts, each step has the screen that was live', () => {
  const size = fc.tuple(fc.integer({ min: 2, max: 30 }), fc.integer({ min: 1, max: 10 }));
  const rare = fc.constantFrom(FILLER, '\x1b[?1049h', '\x1b[?1049l', '1\r\n'.repeat(20), sixel(20, 24), kitty(9, 40));
  const events = fc.array(fc.oneof(output, rare, size, fc.constant(null)), { minLength: 5, maxLength: 30 });
  fc.assert(
    fc.property(events, fc.constantFrom(0, 3, 10_000), (all, scrollback) => {
      const { term, program, session } = traced({ scrollback });
      const live: string[] = [];
      for (const event of [...all, null]) {
        if (typeof event === 'string') {
          program.print(event);
        } else if (event) {
          session.resize(...event);
        } else {
          session.noteAssertion('a check', true);
          live.push(term.screen().toString());
        }
      }
      const { timeline, screen } = replayed(term);
      const checks = timeline.steps.filter(({ label }) => label === 'passed: a check');
      expect(checks.map(({ after }) => goldenAt(timeline, after))).toEqual(live);
      expect(screen.toString()).toBe(live.at(-1));
    }),
    { numRuns: rounds(300) },
  );
});

test('rows that a resize brings back from the scrollback are in the replay', () => {
  const { term, program, session } = traced();
  program.print('1\r\n2\r\n3\r\n4\r\n5');
  session.resize(20, 5);
  const { timeline, screen } = replayed(term);
  expect([screen.text(), timeline.skippedFrames]).toEqual(['1\n2\n3\n4\n5', 0]);
});

test('after a cut, no frame is shown that the test did not have', () => {
  const { term, program, session } = traced();
  const live = new Set([term.screen().toString()]);
  for (const text of ['$ vim', '\x1b[?1049hediting', FILLER, FILLER, FILLER, '\x1b[?1049l', ' done']) {
    program.print(text);
    session.send(Buffer.from('x'));
    live.add(term.screen().toString());
  }
  const { timeline, screen } = replayed(term);
  expect(screen.text()).toBe('$ vim done');
  expect(timeline.frames.map((_, index) => goldenAt(timeline, index)).filter((each) => !live.has(each))).toEqual([]);
});

test('a trace has the pixels of an image whose data it has dropped', () => {
  const { term, program } = traced();
  for (const text of [kitty(18, 18, BLUE), FILLER, FILLER, FILLER]) {
    program.print(text);
  }
  expect(replayed(term).screen.toSvg()).toBe(term.screen().toSvg());
});

test('a trace has piped output, step by step and without secrets', async () => {
  const script = 'echo ready; read x; echo "token hunter22" >&2; echo done; read x';
  const term = await sh(script, { stderr: 'pipe', secrets: ['hunter22'], ready: 'ready' });
  await term.press('Enter');
  await expect(term.stderr).toContainText('token');
  const { timeline } = replayed(term);
  const pipedAt = (step: number) => describePiped(timeline, timeline.steps.at(step)!.pipedCount);
  expect([pipedAt(0), pipedAt(-1)]).toEqual(['', 'Piped to stderr:\n  token ********']);
});

test('a damaged screen event is named, and the output is replayed in its place', () => {
  const { term, program, session } = traced();
  program.print('one');
  session.noteAssertion('a check', true);
  program.print(' two');
  const { cast, problems } = parseCast(traceOf(term).replace('\\"cols\\":20', '\\"cols\\":\\"<b>\\"'), 'a.cast');
  expect([problems.length, replay(cast!).screen.text()]).toEqual([1, 'one two']);
});
