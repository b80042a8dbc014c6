// Colour libraries and CI checks read the environment, mostly when they are imported. This makes them see a terminal.
import { syncBuiltinESMExports } from 'node:module';
import { realProcess } from '../../support/real-process.js';
import { shared } from '../../support/shared.js';
import { ciVariableIn, OUTER_TERMINAL } from '../processes/environment.js';
import { currentOwner } from './origin.js';

const state = shared('terminal environment', () => ({ isSet: false }));

/** Libraries ask whether these exist, while a test that skips in CI asks for the value. */
const CI_VARIABLE = /^(?:CI|CI_\w+|CONTINUOUS_INTEGRATION|TF_BUILD|TEAMCITY_VERSION)$/;

const isCiVariable = (name: string | symbol): boolean => typeof name === 'string' && CI_VARIABLE.test(name);

/** An environment in which the variables of CI keep their values for the test, but do not exist for a component. */
function hidingCi(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return new Proxy(env, {
    has: (target, name) => !isCiVariable(name) && name in target,
    get: (target, name) => (isCiVariable(name) && currentOwner() ? undefined : (Reflect.get(target, name) as unknown)),
    set: (target, name, value) => Reflect.set(target, name, value),
    // Ink 5 takes any name that starts with CI_ for a sign of CI.
    ownKeys: (target) => Reflect.ownKeys(target).filter((name) => !String(name).startsWith('CI_')),
  });
}

export function setTerminalEnvironment(): void {
  if (state.isSet) return;
  state.isSet = true;
  for (const { env } of new Set([process, realProcess()])) {
    const unwanted = Object.keys(env).filter(
      (name) => OUTER_TERMINAL.test(name) || /^(?:NO_COLOR|NODE_DISABLE_COLORS)$/.test(name),
    );
    for (const name of unwanted) delete env[name];
    Object.assign(env, { FORCE_COLOR: '3', TERM: 'xterm-256color', COLORTERM: 'truecolor' });
  }
  if (!Object.keys(process.env).some(isCiVariable)) return;
  process.env = hidingCi(process.env);
  syncBuiltinESMExports();
}

/** What a failure says if the setup file is missing, and so may be the reason for a blank or colourless screen. */
export function environmentProblem(): string | undefined {
  if (state.isSet) return undefined;
  const ciVariable = ciVariableIn(process.env);
  const ciEffect = ciVariable ? [`With ${ciVariable} set, Ink and others paint nothing.`] : [];
  const colorCause = process.env.NO_COLOR ? 'With NO_COLOR set' : "Since the worker's own output is no terminal";
  const colorEffect =
    process.env.FORCE_COLOR && !process.env.NO_COLOR ? [] : [`${colorCause}, libraries use no colour.`];
  const effects = [...ciEffect, ...colorEffect];
  if (effects.length === 0) return undefined;
  return `${effects.join(' ')} Add 'ttysnap/mount' to the runner's config: setupFiles: ['ttysnap/mount', …]`;
}
