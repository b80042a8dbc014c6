// The secrets that can be told before a program starts: from the names of variables and of flags, and from URLs.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { unescape } from 'node:querystring';

export interface NamedSecret {
  /** The variable that holds it, as a whole or as a part. */
  readonly name: string;
  readonly value: string;
}

const SECRET_ENDING = /(?:TOKEN|KEY|SECRET|PASSWORD|PASSWD|PASSPHRASE)S?(?![a-z])/i;
/** These are too short to be told from the end of a word such as BYPASS, and `PWD` alone is the working folder. */
const SECRET_WORD = /(?<![a-z])(?:(?:SSH|PG|DB)?PASS|PW|PAT|AUTH|CREDENTIALS?|COOKIE|JWT)$|[_-]PWD$/i;
/** It says where a secret is kept, or is the key of a setting. */
const NAMES_A_PLACE = /[_-](?:FILE|PATH|DIR)$|^GIT_CONFIG_KEY_|^npm_package_/i;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/]+)@/g;
/** As in the query of a URL, or in a connection string. */
const SETTING = /(?:^|[\s;?&])([\w-]{1,100})=([^\s;&]+)/g;
const HEADER = /\b(?:Bearer|Basic) ([\w.~+/=-]{12,})/g;
/** A variable with such a name may also be a switch, such as `true` or `false`. */
const SHORTEST_VALUE = 6;

const isSecretName = (name: string): boolean =>
  (SECRET_ENDING.test(name) || SECRET_WORD.test(name)) && !NAMES_A_PLACE.test(name);

const isFile = (value: string): boolean => isAbsolute(value) && existsSync(value);

/** The parts of a text that say of themselves that they are secrets. */
function secretsWithin(text: string): string[] {
  const passwords = Array.from(text.matchAll(PASSWORD_IN_URL), ([, password = '']) => password);
  const settings = [...text.matchAll(SETTING)].flatMap(([, name = '', value = '']) =>
    isSecretName(name) ? value : [],
  );
  const headers = Array.from(text.matchAll(HEADER), ([, token = '']) => token);
  const written = [...passwords, ...settings.filter(mayBeSecret), ...headers];
  return [...new Set([...written, ...passwords.map((password) => unescape(password))])];
}

const mayBeSecret = (value: string): boolean => value.length >= SHORTEST_VALUE && !isFile(value);

export function secretsInVariables(env: Readonly<Record<string, string | undefined>>): NamedSecret[] {
  return Object.entries(env).flatMap(([name, whole = '']) => {
    const values = isSecretName(name) && mayBeSecret(whole) ? [whole] : secretsWithin(whole);
    return values.map((value) => ({ name, value }));
  });
}

/** `--key` and `--sort-key` are too often flags for something else. */
const isSecretFlag = (flag: string): boolean =>
  /^--?[\w-]+$/.test(flag) && isSecretName(flag) && !/(?<!(?:api|access|secret|license)-?)keys?$|^--no-/i.test(flag);

export function secretsInArguments(args: readonly string[]): string[] {
  return args.flatMap((arg, index) => {
    const [flag = '', value = args[index + 1] ?? ''] = arg.split(/=(.*)/s);
    if (!isSecretFlag(flag)) return arg.startsWith('-') ? secretsWithin(value) : secretsWithin(arg);
    return mayBeSecret(value) && !value.startsWith('-') ? [value] : [];
  });
}
