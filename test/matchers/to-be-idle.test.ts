import { expect, test } from 'vitest';
import { launch } from '../helpers/agent.js';
import { failure, screen } from '../helpers/matchers.js';

test('an agent at its prompt is idle', async () => {
  await expect(await launch()).toBeIdle();
});

test('an agent that shows its busy marker is not, and the failure names the marker', async () => {
  const agent = await launch();
  await agent.prompt('forever');
  await expect(agent).not.toBeIdle();
  expect(await failure(() => expect(agent).toBeIdle({ timeout: 300 }))).toContain(
    'The busy marker "esc to stop" is still on screen',
  );
});

test('a screen is refused', async () => {
  expect(await failure(() => expect(screen).toBeIdle())).toContain('needs an agent');
});
