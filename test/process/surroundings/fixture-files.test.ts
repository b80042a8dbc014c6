import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCommand } from '../../../src/index.js';
import { run, scratch, sh } from '../../helpers/helpers.js';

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

test('files() passes over what the program removes while it reads', async () => {
  const script = 'echo up; while :; do mkdir -p a/b; touch a/b/1 a/b/2 3; rm -r a 3; done';
  const term = await sh(script, { files: { kept: 'yes' }, ready: 'up', settle: 0 });
  for (let reads = 0; reads < 3000; reads++) {
    expect(term.files().kept).toBe('yes');
  }
  await term.kill();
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

describe('a link in the folder of copyFrom', () => {
  /** A fixture with a file and a folder, beside a folder that is no part of it. Each file says "mine". */
  function userFolders() {
    const root = scratch();
    for (const name of ['fixture/file', 'fixture/folder/file', 'outside/file']) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), 'mine');
    }
    symlinkSync(join(root, 'fixture/file'), join(root, 'outside/back'));
    symlinkSync(join(root, 'outside'), join(root, 'outside/loop'));
    return root;
  }

  test.each([
    ['ROOT/fixture/file', 'link'],
    ['ROOT/fixture/folder', 'link/file'],
    ['../fixture/file', 'link'],
    ['ROOT/outside/file', 'link'],
    ['../outside/file', 'link'],
    ['ROOT/outside', 'link/file'],
    ['ROOT/outside', 'link/back'],
    ['ROOT/outside', 'link/loop/file'],
  ])('to %s lets the program read %s, and overwrite only a copy', async (target, path) => {
    const root = userFolders();
    symlinkSync(target.replace('ROOT', root), join(root, 'fixture/link'));
    const term = await run(`cat ${path}; echo lost >${path}`, { copyFrom: join(root, 'fixture') });
    expect(term.transcript.text()).toBe('mine');
    for (const name of ['fixture/file', 'fixture/folder/file', 'outside/file']) {
      expect(readFileSync(join(root, name), 'utf8')).toBe('mine');
    }
  });

  test('stays a link where it leads into the fixture, to a device or nowhere', async () => {
    const root = userFolders();
    const links = { absolute: join(root, 'fixture/file'), relative: './file', device: '/dev/null', broken: '/no/such' };
    for (const [name, target] of Object.entries(links)) {
      symlinkSync(target, join(root, 'fixture', name));
    }
    expect((await run('true', { copyFrom: join(root, 'fixture') })).files()).toMatchObject({
      absolute: '<link to file>',
      relative: '<link to ./file>',
      device: '<link to /dev/null>',
      broken: '<link to /no/such>',
    });
  });

  test.each(['.', 'outside/new'])('is refused where it leads out to %s', async (target) => {
    const root = userFolders();
    symlinkSync(join(root, target), join(root, 'fixture/link'));
    await expect(run('true', { copyFrom: join(root, 'fixture') })).rejects.toThrow('cannot copy the link');
  });

  test('is not written through by files', async () => {
    const root = userFolders();
    symlinkSync('folder', join(root, 'fixture/link'));
    const options = { copyFrom: join(root, 'fixture'), files: { 'link/x': '' } };
    await expect(run('true', options)).rejects.toThrow('leads through a link');
  });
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
