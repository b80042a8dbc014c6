import { expect, test, vi } from 'vitest';

test('a Vitest that would corrupt test files as it writes inline goldens is refused', async () => {
  vi.resetModules();
  vi.doMock('vitest', () => ({ expect }));
  await expect(import('../../matchers/vitest.js')).rejects.toThrow(/needs Vitest 4.1.4 or later[^]*'ttysnap\/assert'/);
});
