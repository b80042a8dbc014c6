// Colour libraries and CI checks read the environment, mostly when they are imported. This makes them see a terminal.
import { syncBuiltinESMExports } from 'node:module';
import { ciVariableIn, OUTER_TERMINAL } from '../../process/surroundings/environment.js';
import { Patches } from '../../support/patches.js';
import { realProcess } from '../../support/real-process.js';
import { shared } from '../../support/shared.js';
import { hasMounts } from './component-scope.js';
import { currentOwner } from './origin.js';
import { bindReactTasks } from './react-tasks.js';
import { hold } from './shared-patches.js';

interface State {
  /** Defined while the terminal environment is set. */
  restore?: (() => void) | undefined;
  /** Whether Ink was loaded before the environment was set, and so has already chosen its colours. */
  isLate?: boolean;
}

const state = shared<State>('terminal environment', () => ({}));

const TERMINAL_VARIABLES = { FORCE_COLOR: '3', TERM: 'xterm-256color', COLORTERM: 'truecolor' };

/** Libraries check whether these variables exist, while a test that skips itself in CI reads their value. */
const CI_VARIABLE = /^(?:CI|CI_\w+|CONTINUOUS_INTEGRATION|TF_BUILD|TEAMCITY_VERSION)$/;

const isCiVariable = (name: string | symbol): boolean => typeof name === 'string' && CI_VARIABLE.test(name);

/** An environment in which the variables of CI keep their values for the test, but do not exist for a component. */
function hidingCi(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return new Proxy(env, {
    has: (target, name) => !isCiVariable(name) && name in target,
    get: (target, name) => (isCiVariable(name) && currentOwner() ? undefined : (Reflect.get(target, name) as unknown)),
    set: (target, name, value) => Reflect.set(target, name, value),
    // Ink 5 treats any variable whose name starts with CI_ as a sign of CI.
    ownKeys: (target) => Reflect.ownKeys(target).filter((name) => !String(name).startsWith('CI_')),
  });
}

function setVariables(env: NodeJS.ProcessEnv, patches: Patches): void {
  const isUnwanted = (name: string): boolean =>
    OUTER_TERMINAL.test(name) || /^(?:NO_COLOR|NODE_DISABLE_COLORS)$/.test(name);
  for (const name of Object.keys(env).filter(isUnwanted)) patches.setVariable(env, name, undefined);
  for (const [name, value] of Object.entries(TERMINAL_VARIABLES)) patches.setVariable(env, name, value);
}

export function setTerminalEnvironment(): void {
  if (state.restore) return;
  const patches = new Patches();
  state.restore = () => patches.undo();
  for (const { env } of new Set([process, realProcess()])) setVariables(env, patches);
  if (Object.keys(process.env).some(isCiVariable)) {
    patches.define(process, 'env', { value: hidingCi(process.env), writable: true });
  }
  for (const name of ['output', 'keptTimers', 'children'] as const) {
    const [, release] = hold(name);
    patches.onUndo(release);
  }
  state.isLate ??= !bindReactTasks(hasMounts);
  syncBuiltinESMExports();
}

export function restoreEnvironment(): void {
  state.restore?.();
  state.restore = undefined;
}

const ADD_SETUP_FILE =
  "Put 'ttysnap/mount' first in the runner's setupFiles, or make this the first line of the test file: import 'ttysnap/mount';";

/** Why a component's screen must not be stored, if its libraries have loaded without colour. */
export function whyColorless(): string | undefined {
  if (state.restore && !state.isLate) return undefined;
  const cause = state.restore ? "Ink was loaded before 'ttysnap/mount'" : "'ttysnap/mount' has not been loaded";
  return `${cause}, so the golden would lack its colours, and is not written. ${ADD_SETUP_FILE}`;
}

/** The note to add to a failure if the setup file is missing, which may explain a blank or colourless screen. */
export function environmentProblem(): string | undefined {
  if (state.restore && !state.isLate) return undefined;
  const ciVariable = ciVariableIn(process.env);
  const ciEffect = ciVariable ? [`With ${ciVariable} set, Ink and others paint nothing.`] : [];
  const colorCause = process.env.NO_COLOR ? 'With NO_COLOR set' : "Since the worker's own output is no terminal";
  const colorEffect =
    process.env.FORCE_COLOR && !process.env.NO_COLOR ? [] : [`${colorCause}, libraries use no colour.`];
  const effects = [...ciEffect, ...colorEffect];
  if (effects.length === 0) return undefined;
  return `${effects.join(' ')} ${ADD_SETUP_FILE}`;
}
