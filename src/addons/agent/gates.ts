import type { Screen } from '../../screen/screen.js';
import { screenOf } from '../../session/subjects/subject.js';
import { toTest } from '../../session/waiting/condition.js';
import { errorWithScreen } from '../../session/waiting/describe-session.js';
import { describeCondition, waitError } from '../../session/waiting/diagnosis.js';
import { wait, waitForPause } from '../../session/waiting/wait.js';
import { quote } from '../../support/text.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { AgentProfile, Gate } from './profile.js';

const MOST_RETURNS = 3;

/** Clears onboarding screens until the agent is ready. */
export async function clearGates(terminal: Terminal, profile: AgentProfile): Promise<void> {
  const { session } = terminal;
  const gates = (profile.gates ?? []).map((gate) => ({ gate, isShown: toTest(gate.marker) }));
  const gateOn = (screen: Screen): Gate | undefined => gates.find(({ isShown }) => isShown(screen))?.gate;
  const isReady = toTest(profile.ready);
  const cleared: Gate[] = [];
  /** Whether the gate that received the last keys has stayed on screen since then. */
  let hasGotKeys = false;
  for (;;) {
    // Keys go only to a gate that stays on screen, and a gate may appear over a screen that looked ready. So this waits
    // for the whole settle window, but accepts a logo that never stops moving.
    const test = (screen: Screen): boolean => {
      const gate = gateOn(screen);
      hasGotKeys &&= gate === cleared.at(-1);
      return gate ? !hasGotKeys : isReady(screen);
    };
    const outcome = await wait(screenOf(session), { goal: 'lastingWindow', test });
    const gate = gateOn(outcome.value);
    if (outcome.ended !== 'met' || session.isOver) {
      const notes = [
        gate && hasGotKeys
          ? `The gate ${quote(gate.name)} stayed up after its keys: ${gate.keys.join(', ')}.`
          : 'No gate of the profile knows this screen. If it is part of onboarding, add a gate for it.',
        `Gates cleared: ${cleared.map(({ name }) => quote(name)).join(', ') || 'none'}`,
      ];
      const ended = session.isOver ? 'exit' : outcome.ended;
      throw waitError(
        session,
        { ...outcome, ended, moving: [] },
        `the agent to be ready (${describeCondition(profile.ready)})`,
        undefined,
        session.isOver ? notes.slice(1) : notes,
      );
    }
    if (!gate) return;
    if (cleared.filter((each) => each === gate).length === MOST_RETURNS) {
      const cause = `The gate ${quote(gate.name)} keeps coming back: its keys (${gate.keys.join(', ')}) were sent ${MOST_RETURNS} times.`;
      throw errorWithScreen(session, 'SPAWN_FAILED', cause);
    }
    cleared.push(gate);
    hasGotKeys = true;
    for (const [index, key] of gate.keys.entries()) {
      if (index > 0) await waitForPause(screenOf(session));
      await terminal.press(key);
    }
  }
}
