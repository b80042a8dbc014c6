import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderScreen } from '../../../src/index.js';
import { run, sh } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';
import { rounds } from '../../helpers/rounds.js';

const wrapped = { wrapped: true };

test('text is found wherever a word wrap has broken it', () => {
  const words = fc.array(fc.constantFrom('a', 'word', '(x)', '日本', '$1.*'), { minLength: 1, maxLength: 8 });
  const gaps = fc.infiniteStream(fc.constantFrom(' ', '\n', '\n    ', '  │\n│ '));
  fc.assert(
    fc.property(words, gaps, (parts, between) => {
      const shown = parts.map((part, index) => (index === 0 ? part : between.next().value + part)).join('');
      expect(renderScreen(shown).contains(parts.join(' '), wrapped)).toBe(true);
    }),
  );
});

test.each([
  ['https://example.com/long', 'https://exam\n  ple.com/long', true],
  ['well-known', 'well-\n  known', true],
  ['notable', 'not\nable', false],
  ['a b', 'a\n\nb', false],
  ['a b', 'a   b', false],
])('%j in %j: %s', (marker, shown, isFound) => {
  expect(renderScreen(shown).contains(marker, wrapped)).toBe(isFound);
});

test('waits, locators and matchers take the option', async () => {
  const term = await sh(String.raw`printf 'no such\n  file'; read x`);
  await term.waitFor('such file', wrapped);
  await term.waitForFrame('such file', wrapped);
  await expect(term.getByText('such file', wrapped)).toBeOnScreen();
  await expect(term.transcript).toContainText('such file', wrapped);
  await expect(term.waitForGone('such file', { ...wrapped, timeout: 20 })).rejects.toThrow('Timed out');
});

test('a failure without the option suggests it', async () => {
  expect(await failure(() => expect(renderScreen('no such\n  file')).toContainText('such file'))).toContain(
    '{ wrapped: true }',
  );
});

test('a pattern is refused', () => {
  expect(() => renderScreen('a').contains(/a/, wrapped)).toThrow('needs a string');
});

describe('an absence', () => {
  const isAbsent = (shown: string, marker: string | RegExp, options?: object) => {
    try {
      expect(renderScreen(shown)).not.toContainText(marker, options);
      return true;
    } catch (error) {
      expect(String(error)).toContain('is on the screen');
      return false;
    }
  };

  test.each<[string | RegExp, string, boolean]>([
    ['permission denied', '│ permission │\n│ denied     │', false],
    [/permission denied/i, 'Permission\n  denied', false],
    [/no \d+ such file$/, 'no 2 such\nfile', false],
    ['✖ no file ', '✖ no\nfile', false],
    [' error ', 'errors', true],
    ['> Build', '>\n  Build', true],
    [/^> Build/, '>\n  Build', true],
    ['src/app', 'src/\n  app', true],
    [/a[ ]b|a +b|a.*b/, 'a\nb', true],
  ])('of %s in %j: %s', (marker, shown, expected) => {
    expect(isAbsent(shown, marker)).toBe(expected);
  });

  test('finds all that the plain search finds', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '/', '-', '$', '日', '\n'), maxLength: 12 });
    fc.assert(
      fc.property(text, text, text, (before, marker, after) => {
        const shown = before + marker + after;
        fc.pre(marker.trim() !== '' && renderScreen(shown, { rows: 40 }).contains(marker));
        expect(() => expect(renderScreen(shown, { rows: 40 })).not.toContainText(marker)).toThrow('is on the screen');
      }),
      { numRuns: rounds(300) },
    );
  });

  test('names the option that keeps to lines', async () => {
    const screen = renderScreen('Build\nTest');
    expect(await failure(() => expect(screen).not.toContainText('Build Test'))).toContain('{ wrapped: false }');
    expect(isAbsent('Build\nTest', 'Build Test', { wrapped: false })).toBe(true);
  });

  test('of a locator, and waitForGone, see wrapped text too', async () => {
    const term = await run(String.raw`printf 'no such\n  file'`);
    const locator = term.getByText('such file').within({ row: 0 }).first();
    await expect(expect(locator).not.toBeOnScreen()).rejects.toThrow('It has 1 match');
    await expect(expect(locator).toHaveMatchCount(0)).rejects.toThrow('It has 1 match');
    await expect(term.waitForGone('such file')).rejects.toThrow('waiting for "such file" to go');
  });
});
