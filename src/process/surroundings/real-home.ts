// Filters out the variables that would point a program at the user's real home, settings or repository.
import { resolve } from 'node:path';
import { isWithin, workingFolder } from '../../support/paths.js';
import { platform } from '../../support/platform.js';
import { HOME_FOLDERS } from './home.js';
import { realHome } from './tool-folders.js';
import type { Variables } from './variables.js';

/** Git sets these for a hook. They would make the program's git commands act on the user's repository. */
const NAMES_REPOSITORY = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY)$/;
/** Such as KUBECONFIG, GH_CONFIG_DIR and npm_config_userconfig. */
const NAMES_SETTINGS =
  /(?:CONFIG(?:_(?:DIR|HOME|FILE|GLOBAL))?|CREDENTIALS_FILE|HISTFILE|ZDOTDIR|GNUPGHOME|CARGO_HOME)$/i;

function isRunnersOwn(name: string, value: string | undefined): boolean {
  const own = name === 'HOME' ? realHome() : process.env[name];
  return Boolean(value && own) && resolve('/', value ?? '') === resolve('/', own ?? '');
}

/** Whether the test has set its own `HOME`. False on Windows, whose other home variables still need a folder. */
export function namesOwnHome({ HOME }: Variables): boolean {
  return Boolean(HOME) && !isRunnersOwn('HOME', HOME) && !platform().isWindows;
}

function namesUsersThing(name: string, value: string): boolean {
  if (NAMES_REPOSITORY.test(name)) return true;
  if (!NAMES_SETTINGS.test(name)) return false;
  const project = workingFolder();
  const isInProject = project !== undefined && project !== realHome() && isWithin(project, value);
  return isWithin(realHome(), value) && !isInProject;
}

/** Whether the test copied most of the runner's variables, instead of choosing a few on purpose. */
function isWholesale(variables: Variables): boolean {
  const names = Object.keys(process.env);
  return names.filter((name) => name in variables).length > names.length / 2;
}

/**
 * Removes the variables that point to the runner's home. If the runner's variables were copied in bulk, as with
 * `...process.env`, also removes those that point to its settings and its repository.
 */
export function withoutRealHome(variables: Variables): Variables {
  const leadsBack = ([name, value]: [string, string | undefined]): boolean =>
    (name in HOME_FOLDERS || (namesUsersThing(name, value ?? '') && isWholesale(variables))) &&
    isRunnersOwn(name, value);
  return Object.fromEntries(Object.entries(variables).filter((entry) => !leadsBack(entry)));
}
