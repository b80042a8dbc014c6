import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claude, codex, launchAgent } from '../../src/agent.js';
import { scriptedModel } from './scripted-model.js';

const modules = process.env.TTYSNAP_TEST_AGENTS;
if (!modules || Object.keys(networkInterfaces()).join() !== 'lo') {
  throw new Error('Run this only through npm run test:agents.');
}

const LONG = Array.from({ length: 70 }, (_, n) => `Paragraph ${n + 1}.`).join('\n\n');
const SCRIPT = { 'What is first?': 'The first answer.', 'and a second line': LONG };

const AGENTS = {
  claude: (url) => [
    // Without its install script, the package leaves the program in the package for this platform.
    { ...claude, command: join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`) },
    { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: 'dummy', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  ],
  codex: (url) => {
    const provider = `model_providers.scripted={name="scripted",base_url="${url}/v1",env_key="OPENAI_API_KEY",wire_api="responses"}`;
    const args = [...codex.args, '-c', 'model_provider=scripted', '-c', provider];
    return [{ ...codex, command: join(modules, '.bin/codex'), args }, { OPENAI_API_KEY: 'dummy' }];
  },
};

test.for(Object.keys(AGENTS))('%s goes through onboarding and two turns', async (name, { onTestFinished }) => {
  const model = await scriptedModel(SCRIPT, { thinkMs: 1500 });
  onTestFinished(model.close);
  const cwd = mkdtempSync(join(modules, '../work-'));
  execFileSync('git', ['init', '--quiet'], { cwd });
  const [profile, env] = AGENTS[name](model.url);
  const agent = await launchAgent(profile, { cwd, env, isolateHome: true });

  expect(await agent.run('What is first?')).toBe('The first answer.');
  await expect(agent).not.toContainText('auto mode on');
  await agent.prompt('One line\nand a second line');
  await expect(agent).not.toShowDuringTurn(/error/i);
  expect(agent.lastReply()).toBe(LONG);
  await expect(agent).toBeIdle();
});
