// A wait does not end on an answer or a pattern that any screen would give.
import { expect, test } from 'vitest';
import { renderScreen, type Screen, type Terminal } from '../../../src/index.js';
import { sh } from '../../helpers/helpers.js';

const start = () => sh('echo one; read x', { ready: 'one' });

test.each<[string, (text: string) => (screen: Screen) => unknown]>([
  ['an array', (text) => (screen) => screen.findAll(text)],
  ['a set', (text) => (screen) => new Set(screen.findAll(text))],
  ['a match', (text) => (screen) => screen.find(text)],
  ['a count', (text) => (screen) => screen.findAll(text).length],
])('a function that gives %s holds only if it found something', async (_, finding) => {
  const term = await start();
  await term.waitFor(finding('one') as never);
  await expect(term.waitFor(finding('two') as never, { timeout: 0 })).rejects.toMatchObject({ code: 'WAIT_TIMEOUT' });
});

test.each<[string, (screen: Screen, term: Terminal) => unknown]>([
  ['a locator', (_, term) => term.getByText('two')],
  ['a screen', (screen) => screen.region({ rows: 1 })],
  ['a function', () => () => false],
  ['an iterator', (screen) => screen.text().matchAll(/two/g)],
  ['-1', (screen) => screen.text().indexOf('two')],
])('a function that gives %s is refused', async (kind, answer) => {
  const term = await start();
  await expect(term.waitFor((screen) => answer(screen, term) as never)).rejects.toThrow(`but gave ${kind}`);
});

test.each([/\s{2}/, /\n\n/, /\s{30}/, /[^x]{3}/, /x|\W\W/])(
  '%s, which a blank screen matches, is refused',
  async (pattern) => {
    const term = await start();
    const refusal = 'matches a blank screen';
    await expect(term.waitFor(pattern)).rejects.toThrow(refusal);
    await expect(sh('true', { ready: pattern })).rejects.toThrow(refusal);
    expect(() => expect(term).toContainText(pattern)).toThrow(refusal);
    expect(() => term.screen().contains(pattern)).toThrow(refusal);
  },
);

test('a pattern for blanks still serves where only cells can match it', () => {
  const screen = renderScreen('a  b');
  expect(screen.findAll(/\s{2}/)[0]).toMatchObject({ row: 0, col: 1, width: 2 });
  expect(screen.rowContains(0, /\s{2}/)).toBe(true);
  expect(screen.mask(/\s{2}/).row(0)).toBe('a▒▒b');
  expect(screen.contains(/a\s{2}b/)).toBe(true);
});

test('a pattern for empty rows may be asked to be absent', () => {
  const size = { cols: 4, rows: 5 };
  expect(renderScreen('a\n\nb\n\nc', size)).not.toContainText(/\n\n\n/);
  expect(() => expect(renderScreen('a\n\n\n\nc', size)).not.toContainText(/\n\n\n/)).toThrow('is on the screen');
});
