import { expect, test } from 'vitest';
import { errorOf } from '../helpers/helpers.js';
import { failure, screen } from '../helpers/matchers.js';

// Writing and updating are tested under each runner, in test/matchers/runners.
test('a promise is refused', async () => {
  expect(await failure(() => expect(Promise.resolve(screen)).toMatchScreenSnapshot())).toContain(
    'is an await missing?',
  );
});

test('a misspelt option is refused', async () => {
  expect(await failure(() => expect(screen).toMatchScreenSnapshot({ style: false } as never))).toContain(
    'Did you mean "styles"?',
  );
});

test('.not is refused', async () => {
  expect(await failure(() => expect(screen).not.toMatchScreenSnapshot())).toContain('cannot be used with .not');
});

test('expect.poll is refused', async () => {
  const error = await errorOf(() => expect.poll(() => screen, { timeout: 1 }).toMatchScreenSnapshot());
  expect(error.message + String((error.cause as Error)?.message)).toContain('cannot be used with expect.poll');
});
