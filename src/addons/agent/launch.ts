import { mergeEnvironments } from '../../process/surroundings/variables.js';
import { type TerminalOptions, withDefaults } from '../../session/state/options.js';
import { atCallSite } from '../../support/errors.js';
import type { Conversation } from '../../terminal/conversation.js';
import { launch, openSession } from '../../terminal/spawn.js';
import { Terminal } from '../../terminal/terminal.js';
import { Agent } from './agent.js';
import { clearGates } from './gates.js';
import { type AgentProfile, checkProfile } from './profile.js';

/** An agent starts slowly, thinks for a long time, and pauses between words. It needs the user's login. */
const AGENT_DEFAULTS: TerminalOptions = { cols: 100, rows: 40, timeout: 60_000, settle: 500, isolateHome: false };

/**
 * Starts a coding agent, clears its onboarding screens, and waits until it can take a prompt. The options are those
 * of `spawnTerminal`, but the defaults are 100×40, a `timeout` of 60,000, a `settle` of 500, and the real home.
 *
 * @example
 * const session = await launchAgent(claude, { inheritEnv: ['ANTHROPIC_API_KEY'] });
 * const reply = await session.run('Say hello');
 */
export function launchAgent(profile: AgentProfile, options?: TerminalOptions): Promise<Agent> {
  return atCallSite(() => {
    const checked = checkProfile(profile);
    const { ready = checked.ready, ...settings } = { ...AGENT_DEFAULTS, ...withDefaults(options, 'launchAgent') };
    const env = mergeEnvironments(checked.env, settings.env);
    return openSession(checked.command, checked.args ?? [], { ...settings, env }, async (session) => {
      const terminal = new Terminal(session);
      await launch(terminal, () => clearGates(terminal, { ...checked, ready }));
      return new Agent(terminal, checked) satisfies Conversation;
    });
  });
}
