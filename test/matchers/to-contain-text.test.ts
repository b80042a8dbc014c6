import { expect, test } from 'vitest';
import { sh } from '../helpers/helpers.js';
import { draw, expectToTellApart, failure, screen } from '../helpers/matchers.js';

test('a string must be on the screen whole', async () => {
  await expectToTellApart('toContainText', ['> Test'], ['> Tests']);
});

test('the ^ of a pattern is the start of a line', async () => {
  await expectToTellApart('toContainText', [/^Pick/], [/^task/]);
});

test('.not waits for a settled screen, so text that is about to come is not missed', async () => {
  const term = await sh('echo Working; sleep 0.05; echo Error; read x', { settle: 1500 });
  await term.waitFor('Working', { settle: 0 });
  expect(await failure(() => expect(term).not.toContainText('Error', { timeout: 2500 }))).toContain(
    '"Error" is on the screen',
  );
});

test('a marker is found with the bidirectional controls that a screen drops', () => {
  expect(draw('Hi \u2068Bob\u2069!')).toContainText('Hi \u2068Bob\u2069!');
});

test('a failure points at the nearest text', async () => {
  expect(await failure(() => expect(screen).toContainText('Pick a tusk'))).toMatchSnapshot();
});

test('a failure of .not marks the match', async () => {
  expect(await failure(() => expect(screen).not.toContainText('Test'))).toMatchSnapshot();
});

test('an empty marker is refused', async () => {
  expect(await failure(() => expect(screen).toContainText(''))).toContain('any screen would match');
});

test('a plain string is refused with the way to make a screen of it', async () => {
  expect(await failure(() => expect('text').toContainText('t'))).toContain(
    'needs a Screen or a Terminal, but expect() was given "text". To turn output',
  );
});
