import { type Key, parseKey } from '../../emulator/input/key-names.js';
import { assertCString, assertVariables } from '../../process/surroundings/variables.js';
import { type Marker, toNeedle, toTextNeedle } from '../../screen/search/marker.js';
import { assertCondition, type Condition } from '../../session/state/options.js';
import { assertString, checkOptions, invalid, listOf, rule, type Rule, type Rules } from '../../support/validate.js';

/** An onboarding screen, and the keys that clear it. */
export interface Gate {
  /** The gate's name in error messages. */
  readonly name: string;
  readonly marker: Condition;
  readonly keys: readonly Key[];
}

/** How to run one coding agent and read its screen. It is plain data, so extend one by spreading it. */
export interface AgentProfile {
  readonly command: string;
  readonly args?: readonly string[];
  /** Environment variables that the agent needs. The `env` option of `launchAgent` overrides them. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** On screen when the agent can take a prompt. */
  readonly ready: Condition;
  /** On screen while the agent works. Without this marker, a turn counts as over once the screen is still. */
  readonly busy?: Marker;
  /** Cleared on launch, in whatever order they come. */
  readonly gates?: readonly Gate[];
  /** On screen when the input box has folded a long or pasted prompt into a placeholder. */
  readonly folded?: Marker;
  /** Extracts the reply from the turn's text, which is everything after the echo of the prompt. */
  readonly parseReply?: (text: string) => string;
  /** The keys that stop a turn. The default is Escape. */
  readonly interrupt?: readonly Key[];
}

const assertKeys: Rule = (value, name) => {
  listOf((key) => void parseKey(key as Key))(value, name);
  if ((value as Key[]).length === 0) throw invalid(`${name} needs at least one key.`);
};

const assertGate: Rule = (value, name) => {
  const rules: Rules<Gate> = { name: assertString, marker: assertCondition, keys: assertKeys };
  const gate = checkOptions(value as Gate, rules, name);
  for (const key of ['name', 'marker', 'keys'] as const) rules[key](gate[key], `${name}: ${key}`);
};

const PROFILE_RULES: Rules<AgentProfile> = {
  command: assertCString,
  args: listOf(assertCString),
  env: assertVariables,
  ready: assertCondition,
  busy: toNeedle,
  gates: listOf(assertGate),
  folded: toTextNeedle,
  parseReply: rule('a function', (value) => typeof value === 'function'),
  interrupt: assertKeys,
};

export function checkProfile(profile: AgentProfile): AgentProfile {
  rule('a profile, such as claude or codex from ttysnap/agent', (value) => typeof value === 'object')(
    profile,
    'The first argument',
  );
  const checked = checkOptions(profile, PROFILE_RULES, 'The profile');
  for (const key of ['command', 'ready'] as const) PROFILE_RULES[key](checked[key], `The profile: ${key}`);
  return checked;
}
