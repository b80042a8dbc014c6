import stripAnsi from 'strip-ansi';
import { expect } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { errorOf, sh } from './helpers.js';

export const draw = (text: string) => renderScreen(text, { cols: 16, rows: 3 });
export const MENU = '\x1b]2;Tasks\x07\x1b[?2004hPick a task\n  \x1b[32m> Test\x1b[m';
export const screen = draw(MENU);

/** The message with which a call fails. */
export const failure = async (call: () => unknown) => stripAnsi((await errorOf(call)).message);

/** As `failure`, without the state of the program. */
export const finding = async (call: () => unknown) => (await failure(call)).split('\n\nThe program')[0];

/** A program that has ended, and left a plain "OK" and a bold, partly green "OK gone". */
export async function buttons() {
  const term = await sh(`printf 'OK \x1b[1;32mOK go\x1b[39mne'`, { cols: 16, rows: 1 });
  await term.waitForExit();
  return term;
}

/** Checks that the menu passes with `right` and fails with `wrong`, and the reverse with `.not`, on a screen and live. */
export async function expectToTellApart(name: string, right: unknown[], wrong: unknown[]) {
  const on = (subject: unknown, args: unknown[]) => () => (expect(subject) as any)[name](...args);
  const notOn = (subject: unknown, args: unknown[]) => () => (expect(subject).not as any)[name](...args);
  on(screen, right)();
  notOn(screen, wrong)();
  expect(on(screen, wrong)).toThrow(`expect(screen).${name}(`);
  expect(notOn(screen, right)).toThrow(`expect(screen).not.${name}(`);

  const script = `stty -echo; echo boot; read x; printf '\x1b[H\x1b[J${MENU}'; read x; read x`;
  const term = await sh(script, { cols: 16, rows: 3, ready: 'boot' });
  await term.press('Enter');
  await on(term, right)();
  await notOn(term, wrong)();
  await term.press('Enter', 'Enter');
  expect(await failure(on(term, wrong))).toContain('The program exited with code 0.');
  expect(await failure(notOn(term, right))).toContain(`expect(terminal).not.${name}(`);
}
