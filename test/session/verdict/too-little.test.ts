// A golden holds what the program showed, or is refused.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { goldenSubjectOf } from '../../../matchers/support/subject.js';
import { screenSerializer } from '../../../serializers/index.js';
import { checkGoldenFile } from '../../../src/goldens/check-golden-file.js';
import type { SnapshotOptions } from '../../../src/goldens/expect-golden.js';
import { run, scratch, sh } from '../../helpers/helpers.js';

/** Takes a golden as `-u` would. It gives the golden, or the lines that say why there is none. */
async function take(given: unknown, options?: SnapshotOptions, stored?: string) {
  const path = join(scratch(), 'a.screen');
  if (stored) {
    writeFileSync(path, `${stored}\n`);
  }
  const call = { name: 'take', color: false };
  const claims = { isSettledOn: () => false, take: () => () => {} };
  const check = { call, absolutePath: path, givenPath: path, claims, assertEnding() {} };
  const mode = stored ? 'none' : 'all';
  const { status, message } = await checkGoldenFile(goldenSubjectOf(call, given), { ...check, mode }, options);
  if (status !== 'unmatched') {
    return readFileSync(path, 'utf8');
  }
  expect(existsSync(path)).toBe(stored !== undefined);
  return message.split('\n\n')[1];
}

const FULL_SCREEN = String.raw`printf '\033[?1049hMenu\033[?1049l'`;

describe('rows that have scrolled off', () => {
  test('refuse the golden of a command', async () => {
    expect(await take(await run('seq 10'))).toMatchInlineSnapshot(`
      "The golden would lack the 5 rows that scrolled off above the screen.
      For all lines, write: await expect(run.transcript).toMatchScreenSnapshot();
      For a screen that holds them, start it with the option rows: 11
      For the last screen alone, write: expect(run.screen()).toMatchScreenSnapshot();"
    `);
  });

  test('refuse a stored golden too', async () => {
    const command = await run('seq 10');
    expect(await take(command, {}, String(command.screen()))).toContain('would lack the 5 rows');
  });

  test('leave a golden that differs its difference', async () => {
    const stored = String((await run('seq 3')).screen());
    expect(await take(await run('seq 10'), {}, stored)).toContain('does not match');
  });

  test('refuse the golden of a terminal once the test has awaited its exit', async () => {
    const term = await sh('read x; seq 10');
    await term.submit();
    await term.session.exited;
    expect(await take(term)).toContain('│10 ');
    await expect(term).toHaveExited();
    expect(await take(term)).toContain('would lack the 6 rows');
  });

  test('refuse a new golden of a program that has ended without any input, and leave a stored one', async () => {
    const term = await sh('seq 10');
    expect(await take(term)).toContain('write: await expect(term.transcript)');
    expect(await take(term, {}, String(term.screen()))).toContain('│10 ');
  });

  test('count although the scrollback has lost them', async () => {
    expect(await take(await run('seq 10', { scrollback: 0 }))).toContain('would lack the 5 rows');
  });

  test('do not count if they are blank, or a region leaves out the top', async () => {
    expect(await take(await run(String.raw`printf '\n\n\n\n\n\n\nend'`))).toContain('│end ');
    expect(await take(await run('seq 10'), { region: { row: -2 } })).toContain('│10 ');
  });

  test('are in each golden that the message offers', async () => {
    const command = await run('seq 10');
    expect(await take(command.transcript)).toContain('│ 1\n');
    expect(await take(await run('seq 10', { rows: 11 }))).toContain('│1 ');
    expect(await take(command.screen())).toContain('│10 ');
  });
});

test("a new golden of a command's screen is refused if a part went to a pipe, and a stored one passes", async () => {
  const command = await run('echo {}; echo done >&2', { stdout: 'pipe' });
  expect(await take(command)).toContain('would lack what the command wrote to a pipe');
  expect(await take(command, {}, String(command.screen()))).toContain('│done ');
});

describe('a blank golden', () => {
  test('is refused if the output went to a pipe', async () => {
    expect(await take(await run('echo Usage', { stdout: 'pipe' }))).toMatchInlineSnapshot(`
      "The golden would be blank, since the output went to a pipe.
      For all lines, write: await expect(run.transcript).toMatchScreenSnapshot();
      If it is meant to be blank, write: expect(run.screen()).toMatchScreenSnapshot();"
    `);
  });

  test('is refused if the output went to the alternate screen', async () => {
    const command = await run(FULL_SCREEN);
    expect(await take(command.transcript)).toMatchInlineSnapshot(`
      "The golden would be blank, since the program painted on the alternate screen, of which nothing is kept.
      For what it showed there, start it with spawnTerminal, and write while it runs: await expect(term).toMatchScreenSnapshot();
      If it is meant to be blank, write: expect(transcript.text()).toBe('');"
    `);
    expect(await take(command)).toContain('the alternate screen');
    expect(() => screenSerializer.serialize(command.transcript, {}, '')).toThrow('the alternate screen');
  });

  test('is refused if the output has not come yet', async () => {
    const term = await sh('echo Working >&2; read x; echo result', { stdout: 'pipe', ready: 'Working' });
    expect(await take(term.stdout)).toMatchInlineSnapshot(`
      "The golden would be blank, since the output has not come yet.
      To wait for it, pass { after: 'some of its text' }, or write this first: await term.waitForExit();
      If it is meant to be blank, write: expect(transcript.text()).toBe('');"
    `);
  });

  test('is right for a command that prints nothing, and for a pipe that got nothing', async () => {
    expect(await take((await run('true')).transcript)).toBe('transcript exit 0\n');
    expect(await take(await run('true', { stdout: 'pipe' }))).toMatch(/^screen 40x6/);
    expect(await take((await run(FULL_SCREEN, { stderr: 'pipe' })).stderr)).toBe('transcript exit 0\n');
  });
});
