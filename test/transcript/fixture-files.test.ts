import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCommand } from '../../src/index.js';
import { run, scratch } from '../support/helpers.js';

test('the program starts among its files, and files() gives what it left, sorted', async () => {
  const script = String.raw`cat src/a.txt >b.txt; rm gone; mkdir empty; ln -s b.txt link; printf '\377' >bin`;
  const term = await run(script, { files: { 'src/a.txt': 'é', gone: '', 'kept/': '' } });
  expect(Object.entries(term.files())).toEqual([
    ['b.txt', 'é'],
    ['bin', Uint8Array.of(255)],
    ['empty/', ''],
    ['kept/', ''],
    ['link', '<link to b.txt>'],
    ['src/a.txt', 'é'],
  ]);
});

test('a file that starts with #! can be run', async () => {
  const term = await runCommand('./tool', { files: { tool: '#!/bin/sh\necho ran' } });
  expect(term.transcript.text()).toBe('ran');
});

test('files go over a copy, and the original stays as it was', async () => {
  const copyFrom = scratch();
  writeFileSync(join(copyFrom, 'a'), 'original');
  writeFileSync(join(copyFrom, 'b'), 'original');
  symlinkSync('a', join(copyFrom, 'link'));
  const term = await run('printf changed >link', { copyFrom, files: { b: 'given' } });
  expect(term.files()).toEqual({ a: 'changed', b: 'given', link: '<link to a>' });
  expect(readFileSync(join(copyFrom, 'a'), 'utf8')).toBe('original');
});

test('both folders are masked without being asked, on the screen too', async () => {
  const term = await run('echo "in $PWD/x"; cat ~/.rc; echo ~', { cols: 24, files: {}, homeFiles: { '.rc': 'rc\n' } });
  expect(String(term.transcript)).toBe('transcript exit 0\n│ in <cwd>/x\n│ rc\n│ <home>');
  await expect(term).toMatchScreen(['in <cwd>/x', 'rc', '<home>']);
});

test('a link to a file in the folder is masked too', async () => {
  const term = await run(String.raw`printf '\033]8;;file://%s/a\007a\033]8;;\007' $PWD`, { files: {} });
  expect(String(term.transcript)).toContain('‹link(file://<cwd>/a):a›');
});

test('a path that the program wraps or shortens gives one golden, whatever TMPDIR is', async () => {
  const golden = async () =>
    String((await run('pwd | fold -w 24; pwd | cut -c -24; pwd | cut -c 25-', { files: {} })).transcript);
  const first = await golden();
  vi.stubEnv('TMPDIR', scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await golden()).toBe(first);
});

test('the folders have fixed names, and go at close', async () => {
  const term = await run('true', { files: {}, homeFiles: {} });
  expect([basename(term.cwd), basename(term.home!)]).toEqual(['project', 'home']);
  await term.close();
  expect(existsSync(dirname(term.cwd))).toBe(false);
  expect(() => term.files()).toThrow('the terminal is closed');
});

test.each(['ln -s "$OUTSIDE" link', 'cd ..; rmdir project; ln -s "$OUTSIDE" project'])(
  'removing the folder follows no link: %s',
  async (script) => {
    const OUTSIDE = scratch();
    writeFileSync(join(OUTSIDE, 'precious'), '');
    await (await run(script, { files: {}, env: { OUTSIDE } })).close();
    expect(readdirSync(OUTSIDE)).toEqual(['precious']);
  },
);

test.each(['../x', 'a/../../x', '..\\x', '/x', 'C:\\x', '', '.', 'a\0'])('the path %j is refused', async (path) => {
  await expect(run('true', { homeFiles: { [path]: '' } })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});

test('a path through a copied link is refused, and nothing is written', async () => {
  const [copyFrom, outside] = [scratch(), scratch()];
  mkdirSync(join(copyFrom, 'a'));
  symlinkSync(outside, join(copyFrom, 'a/link'));
  await expect(run('true', { copyFrom, files: { 'a/link/x': '' } })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  expect(readdirSync(outside)).toEqual([]);
});

test.each<[object, string]>([
  [{ files: { a: '', 'a/b': '' } }, 'both a file and a folder'],
  [{ files: { a: '', './a': '' } }, 'given twice'],
  [{ files: { a: {} } }, 'must be text or bytes'],
  [{ files: new Map([['a', '']]) }, 'must be an object'],
  [{ files: {}, cwd: '/' }, 'cannot take cwd with files'],
  [{ copyFrom: 'no-such-folder' }, 'copyFrom must be a folder'],
])('%j is refused', async (options, words) => {
  await expect(run('true', options)).rejects.toThrow(words);
});

test('files() needs a temporary folder', async () => {
  const term = await run('true');
  expect(() => term.files()).toThrow('Pass files: {}');
});

test.runIf(process.platform === 'linux')('files() reads a file whose name is not UTF-8', async () => {
  const term = await run(String.raw`printf x >"$(printf '\377')"`, { files: { 'é/日': 'y' } });
  expect(term.files()).toEqual({ 'é/日': 'y', '\ufffd': 'x' });
});
