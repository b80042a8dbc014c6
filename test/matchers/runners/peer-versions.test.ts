import { expect, test } from 'vitest';
import { assertVersionAtLeast } from '../../../src/support/peer-version.js';

test('a peer that is too old is named, with the version that the entry needs', () => {
  expect(() => assertVersionAtLeast('ink', '10.0.0', 'ttysnap/ink')).toThrow(
    /^ttysnap\/ink needs ink 10\.0\.0 or later, but this project has \d/,
  );
});

test.each(['5.0.0', '6.0.10'])('a peer that is later than %s is taken', (lowest) => {
  expect(() => assertVersionAtLeast('ink', lowest, 'ttysnap/ink')).not.toThrow();
});
