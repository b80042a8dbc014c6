import { isRecord, rule, type Rule } from '../../support/validate.js';

/** The folders of a program that is about to start. */
export interface Places {
  readonly cwd: string;
  /** Always a temporary folder. With `isolateHome: false`, reading this property gives the program a temporary home. */
  readonly home: string;
}

/** Variables by their names. `undefined` unsets one. */
export type Variables = Readonly<Record<string, string | undefined>>;

/** Variables, or a function that returns them once the folders are known. */
export type Environment = Variables | ((places: Places) => Variables);

/** A C string ends at NUL, so the program would get less than was given. */
export const assertCString: Rule = rule(
  'a string without NUL',
  (value) => typeof value === 'string' && !value.includes('\0'),
);

export const assertVariableName: Rule = rule(
  'the name of a variable',
  (value) => typeof value === 'string' && /^[^=\0]+$/.test(value),
);

export const assertVariables: Rule = (env, name) => {
  rule('an object', (value) => isRecord(value) && typeof value.then !== 'function')(env, name);
  for (const [key, value] of Object.entries(env as object)) {
    assertVariableName(key, `${name}: each key`);
    if (value !== undefined) assertCString(value, `${name}.${key}`);
  }
};

export function resolveVariables(env: Environment | undefined, places: Places): Variables {
  if (typeof env !== 'function') return env ?? {};
  const variables = env(places);
  assertVariables(variables, 'What the function env gives');
  return variables;
}

/** Merges two environments. `second` takes precedence. */
export function mergeEnvironments(first: Environment | undefined, second: Environment | undefined): Environment {
  if (typeof first !== 'function' && typeof second !== 'function') return { ...first, ...second };
  return (places) => ({ ...resolveVariables(first, places), ...resolveVariables(second, places) });
}
