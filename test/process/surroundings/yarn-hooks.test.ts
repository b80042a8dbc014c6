import { afterEach, expect, test, vi } from 'vitest';
import { run } from '../../helpers/helpers.js';

const HOOKS = '--require "/my app/.pnp.cjs" --experimental-loader file:///my%20app/.pnp.loader.mjs';

afterEach(() => void vi.unstubAllEnvs());

test.each([
  [`--inspect ${HOOKS} --require /setup.cjs`, {}, HOOKS],
  [HOOKS, { NODE_OPTIONS: '--no-warnings' }, `${HOOKS} --no-warnings`],
  [HOOKS, { NODE_OPTIONS: '--require /other/.pnp.cjs' }, '--require /other/.pnp.cjs'],
  [HOOKS, { NODE_OPTIONS: undefined }, 'unset'],
  ['--require /setup.cjs', {}, 'unset'],
])('with NODE_OPTIONS=%s and env %o, the program gets %s', async (ours, env, expected) => {
  vi.stubEnv('NODE_OPTIONS', ours);
  const result = await run('echo "${NODE_OPTIONS-unset}"', { env });
  expect(result.transcript.text()).toBe(expected);
});
