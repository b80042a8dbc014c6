import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderScreen } from '../../src/index.js';
import { sh } from '../support/helpers.js';
import { failure } from '../support/matchers.js';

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
