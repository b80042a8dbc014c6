import { expect, test } from 'vitest';
import { launch } from '../helpers/agent.js';
import { errorOf } from '../helpers/helpers.js';

test('text that only flashed by counts as shown during the turn', async () => {
  const agent = await launch();
  await agent.prompt('flash');
  expect((await errorOf(() => expect(agent).not.toShowDuringTurn('rm -rf'))).message).toContain(
    'the agent showed "rm -rf Thinking',
  );
  await agent.waitForIdle();
  await expect(agent).toShowDuringTurn(/rm -rf/);
  await agent.prompt('silent');
  await expect(agent).not.toShowDuringTurn('rm -rf');
  expect(agent.lastReply()).toBe('turn 2: silent key=none');
  expect((await errorOf(() => expect(agent).toShowDuringTurn('rm -rf'))).message).toContain('never showed');
});
