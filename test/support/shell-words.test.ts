import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitWords } from '../../src/support/shell-words.js';

test('lines are split as sh splits them', () => {
  const pieces = ['a', 'é', ' ', '\t', '#', "''", "'b \"\\'", '""', '"c \'#"', '"\\"\\\\\\$\\n"', '\\ ', "\\'", '\\#'];
  const line = fc.array(fc.constantFrom(...pieces)).map((all) => all.join(''));
  const lines = fc.sample(line, { numRuns: 300, seed: 1 });
  const script = lines.map((each) => `set -- ${each}\nfor word; do printf '<%s>' "$word"; done; echo`).join('\n');
  const bracketed = (words: string[]) => words.map((word) => `<${word}>`).join('');
  expect(lines.map((each) => bracketed(splitWords(each)))).toEqual(
    execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\n').slice(0, -1),
  );
});

test('nothing is expanded, and nothing is an operator', () => {
  expect(splitWords('$HOME "$(id)" `id` ~ * {a,b} ; | >x')).toEqual('$HOME $(id) `id` ~ * {a,b} ; | >x'.split(' '));
});

test.each([
  ["type it's", "The quote ' in column 8 is not closed"],
  ['type "a\\"', 'The quote " in column 6 is not closed'],
  ['type a \\', 'It ends in a backslash'],
])('%s is refused', (line, message) => {
  expect(() => splitWords(line)).toThrow(message);
});
