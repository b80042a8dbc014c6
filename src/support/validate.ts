import { TtysnapError } from './errors.js';
import { didYouMean } from './similar.js';
import { quote, visible } from './text.js';

/** Throws if `value` is invalid. `name` is what the error message calls it. */
export type Rule = (value: unknown, name: string) => void;

/** One rule for each option of `T`. */
export type Rules<T> = { readonly [K in keyof T]-?: Rule };

/** Describes any value briefly, for a message. */
export function show(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  if (isRegExp(value)) return visible(String(value));
  if (isRecord(value)) return typeof value.then === 'function' ? 'a promise (is an await missing?)' : 'an object';
  return String(value);
}

/** The error for an argument or option that makes no sense. */
export function invalid(message: string): TtysnapError {
  return new TtysnapError('INVALID_OPTION', message);
}

/** Builds a rule from a predicate and a description of the values that it accepts. */
export function rule(wanted: string, accepts: (value: unknown) => boolean): Rule {
  return (value, name) => {
    if (!accepts(value)) throw invalid(`${name} must be ${wanted}, but got ${show(value)}.`);
  };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isRegExp(value);
}

/** Jest runs tests in another realm, where `instanceof` fails. */
export function isRegExp(value: unknown): value is RegExp {
  return Object.prototype.toString.call(value) === '[object RegExp]';
}

export const assertBoolean: Rule = rule('true or false', (value) => typeof value === 'boolean');
export const assertString: Rule = rule('a string', (value) => typeof value === 'string');
export const assertFunction: Rule = rule('a function', (value) => typeof value === 'function');
export const assertInteger: Rule = rule('a whole number', Number.isInteger);
export const assertDuration: Rule = rule(
  'a number of milliseconds',
  (value) => typeof value === 'number' && value >= 0,
);

/** A whole number from `min` to `max`. */
export function between(min: number, max: number): Rule {
  return (value, name) => {
    assertInteger(value, name);
    if ((value as number) >= min && (value as number) <= max) return;
    const range = max === Infinity ? `at least ${min}` : `from ${min} to ${max}`;
    throw new TtysnapError('OUT_OF_RANGE', `${name} must be ${range}, but got ${show(value)}.`);
  };
}

export function oneOf(...choices: readonly (string | number)[]): Rule {
  return (value, name) => {
    if (choices.includes(value as string)) return;
    const words = choices.filter((choice) => typeof choice === 'string');
    const hint = typeof value === 'string' ? didYouMean(value, words) : '';
    throw invalid(`${name} must be one of ${choices.join(', ')}, but got ${show(value)}.${hint}`);
  };
}

export function listOf(item: Rule): Rule {
  return (value, name) => {
    rule('an array', Array.isArray)(value, name);
    for (const [index, each] of (value as unknown[]).entries()) item(each, `${name}[${index}]`);
  };
}

/** Validates an options object, and returns a copy without its `undefined` entries. */
export function checkOptions<T extends object>(options: T | undefined, rules: Rules<T>, owner: string): T {
  const checked: Record<string, unknown> = {};
  if (options === undefined) return checked as T;
  rule('an object', (value) => isRecord(value) && !('then' in value))(options, `The options of ${owner}`);
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, key)) {
      const names = Object.keys(rules);
      const hint = didYouMean(key, names) || ` It takes ${names.join(', ')}.`;
      throw invalid(`${owner} has no option ${quote(key)}.${hint}`);
    }
    if (value === undefined) continue;
    rules[key as keyof T](value, `${owner}: ${key}`);
    checked[key] = value;
  }
  return checked as T;
}

/** A rule for an object in which each key must pass its rule, even one that is missing. */
export function shapedAs<T extends object>(rules: Rules<T>): Rule {
  return (value, name) => {
    const checked = checkOptions(value as T, rules, name);
    for (const key of Object.keys(rules) as (keyof T)[]) rules[key](checked[key], name);
  };
}

/** Like `checkOptions`, for an expectation. Throws for an empty one, which would always pass. */
export function checkExpectation<T extends object>(expected: T, rules: Rules<T>, owner: string): T {
  const misplaced = ['timeout', 'settle'].find((key) => isRecord(expected) && key in expected);
  if (misplaced) {
    throw invalid(
      `${owner} has no ${quote(misplaced)} here. Give { ${misplaced} } to the matcher as its last argument.`,
    );
  }
  const checked = checkOptions(expected, rules, owner);
  if (Object.keys(checked).length > 0) return checked;
  throw invalid(`${owner} needs at least one of ${Object.keys(rules).join(', ')}; with none it could never fail.`);
}

export const assertData = rule('a string or bytes', (value) => typeof value === 'string' || ArrayBuffer.isView(value));
