// Finds the secrets that are known before a program starts: by the names of variables and flags, and in URLs.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';

export interface NamedSecret {
  /** The variable that holds it, as a whole or as a part. */
  readonly name: string;
  readonly value: string;
}

const SECRET_ENDING = /(?:TOKEN|KEY|SECRET|PASSWORD|PASSWD|PASSPHRASE)S?(?![a-z])/i;
/** These must be whole words, since they also end words such as BYPASS. `PWD` alone is the working folder. */
const SECRET_WORD = /(?<![a-z])(?:(?:SSH|PG|DB)?PASS|PW|PAT|AUTH|CREDENTIALS?|COOKIE|JWT|WEBHOOK(?:_URL)?)$|[_-]PWD$/i;
/** Names of variables that say where a secret is kept, or that hold the key of a setting. */
const NAMES_A_PLACE = /[_-](?:FILE|PATH|DIR)$|^GIT_CONFIG_KEY_|^npm_package_/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/]+)@/g;
const TOKEN_IN_URL = /:\/\/([\w-]{16,})@/g;
/** As in the query of a URL, a connection string, an assignment or an `.npmrc`. */
const SETTING = /(?:^|[\s;?&:])([\w-]{1,100})=("[^"]*"|'[^']*'|[^\s;&]+)/g;
const JSON_FIELD = /"([\w-]{1,100})"\s*:\s*"([^"]*)"/g;
const HEADER = /\b(?:Bearer|Basic) ([\w.~+/=-]{12,})/g;
/** Each of the five patterns above needs one of these, and most variables have none. */
const SIGN_OF_CONTEXT = /:\/\/|[="]|Bearer |Basic /;
/** A variable with a secret-like name may also hold a switch, such as `true` or `false`. */
const SHORTEST_VALUE = 6;
const WORD_OF_A_COMMAND = /(?:"[^"]*"|'[^']*'|[^\s"';&|])+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
/** These flags take `name:password`. */
const LOGIN_FLAG = /^(?:-u|--user|--auth)$/;
/** `--auth` may also take a token, or the name of a method, which is shorter. */
const SHORTEST_TOKEN = 16;
const READS_SECRET_FROM_STDIN = /^--(?:(?:password|passphrase|token)-stdin|with-token)$/;

const isSecretName = (name: string): boolean =>
  (SECRET_ENDING.test(name) || SECRET_WORD.test(name)) && !NAMES_A_PLACE.test(name);

/** A flag or a field that is named `key` or `sort-key` too often holds something else. */
const isSecretOption = (name: string): boolean =>
  isSecretName(name) && !/(?<!(?:api|access|secret|license|private)[-_]?)keys?$|^--no-/i.test(name);

const isFile = (value: string): boolean => isAbsolute(value) && existsSync(value);

const unquote = (word: string): string => word.replace(QUOTED, '$1$2');

const firstGroupsOf = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), ([, group = '']) => group);

function valuesNamed(text: string, pattern: RegExp, isSecret: (name: string) => boolean): string[] {
  const pairs = [...text.matchAll(pattern)].filter(([, name = '']) => isSecret(name));
  return pairs.map(([, , value = '']) => unquote(value)).filter(mayBeSecret);
}

/** The parts of a text that their context marks as secrets, such as the password in a URL. */
function secretsWithin(text: string): string[] {
  if (!SIGN_OF_CONTEXT.test(text)) return [];
  const passwords = firstGroupsOf(text, PASSWORD_IN_URL);
  const found = [
    ...passwords,
    ...passwords.map((password) => unescape(password)),
    ...firstGroupsOf(text, TOKEN_IN_URL),
    ...firstGroupsOf(text, HEADER),
    ...valuesNamed(text, SETTING, isSecretName),
    ...valuesNamed(text, JSON_FIELD, isSecretOption),
  ];
  return [...new Set(found)];
}

const mayBeSecret = (value: string): boolean => value.length >= SHORTEST_VALUE && !isFile(value);

export function secretsInVariables(env: Readonly<Record<string, string | undefined>>): NamedSecret[] {
  // On `process.env`, this takes half the time of `Object.entries`.
  return Object.getOwnPropertyNames(env).flatMap((name) => {
    const whole = env[name] ?? '';
    const values = isSecretName(name) && mayBeSecret(whole) ? [whole] : secretsWithin(whole);
    return values.map((value) => ({ name, value }));
  });
}

function secretAfterFlag(flag: string, value: string): string | undefined {
  if (!/^--?[\w-]+$/.test(flag) || value.startsWith('-')) return undefined;
  if (!LOGIN_FLAG.test(flag)) return isSecretOption(flag) ? value : undefined;
  const isToken = flag === '--auth' && value.length >= SHORTEST_TOKEN;
  return /^[^:]*:(?!\/\/)(.*)/s.exec(value)?.[1] ?? (isToken ? value : undefined);
}

/** An argument may itself be a command line, as with `sh -c`. */
export function secretsInArguments(args: readonly string[]): string[] {
  return args.flatMap((arg, index) => {
    const [flag = '', value = args[index + 1] ?? ''] = arg.split(/=(.*)/s);
    const secret = secretAfterFlag(flag, value);
    if (secret !== undefined) return mayBeSecret(secret) ? [secret] : [];
    const text = arg.replace(/^-[\w-]+=/, '');
    return /\s/.test(text) ? secretsInCommandLine(text) : secretsWithin(text);
  });
}

export function secretsInCommandLine(line: string): string[] {
  const words = Array.from(line.matchAll(WORD_OF_A_COMMAND), ([word]) => unquote(word));
  return [...new Set([...secretsWithin(line), ...secretsInArguments(words)])];
}

export function secretsInStdin(stdin: string | Uint8Array | undefined, args: readonly string[]): string[] {
  if (stdin === undefined || !args.some((arg) => READS_SECRET_FROM_STDIN.test(arg))) return [];
  return [Buffer.from(stdin).toString().trim()].filter(mayBeSecret);
}
