import { expect, test } from 'vitest';
import { sh } from '../helpers/helpers.js';
import { draw, screen } from '../helpers/matchers.js';

test('the serializer stores goldens inside objects, and refuses a terminal', async () => {
  expect({ menu: screen, list: [draw('a')] }).toMatchSnapshot();
  const term = await sh('true');
  expect(() => expect(term).toMatchSnapshot()).toThrow('toMatchScreenSnapshot');
});
