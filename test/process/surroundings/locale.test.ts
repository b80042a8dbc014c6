import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { localeVariables } from '../../../src/process/surroundings/environment.js';
import { need, run, scratch } from '../../helpers/helpers.js';

const SCRIPT = `touch a B c é; ls; date -d @0; date -d @0 '+%x %X'; env printf "%'d\\n" 1234567; printf é | wc -m
  "$NODE" -p "[new Date(0).toLocaleString(), (1e6).toLocaleString(), ['B', 'a'].sort(Intl.Collator().compare)].join()"`;

afterEach(() => void vi.unstubAllEnvs());

test("macOS's variables give the dates, numbers and sorting that Linux's do", async ({ skip }) => {
  need(skip, 'localedef', '/usr/share/i18n/locales/en_US');
  const LOCPATH = scratch();
  execFileSync('localedef', ['-i', 'en_US', '-f', 'UTF-8', join(LOCPATH, 'en_US.UTF-8')]);
  const outputWith = async (env: object) =>
    (await run(SCRIPT, { cols: 80, files: {}, env: { NODE: process.execPath, ...env } })).transcript.text();
  const onLinux = await outputWith({});
  expect(await outputWith({ LOCPATH, ...localeVariables('darwin', false) })).toBe(onLinux);
  expect(await outputWith({ LOCPATH, ...localeVariables('darwin', true) })).toContain('a  B  c  é');
  expect(onLinux).toContain('B  a  c  é');
});

test("inheritEnv lets in no part of the user's locale, unless it names it", async () => {
  vi.stubEnv('LC_TIME', 'de_DE.UTF-8').stubEnv('LANGUAGE', 'de');
  const script = 'echo "[$LC_TIME] [$LANGUAGE]"';
  expect((await run(script, { inheritEnv: true })).transcript.text()).toMatch(/^\[C?\] \[\]$/);
  expect((await run(script, { inheritEnv: ['LC_TIME'] })).transcript.text()).toBe('[de_DE.UTF-8] []');
});
