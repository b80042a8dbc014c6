// A recorded test contains no secrets. It reads each secret from an environment variable.
import type { Variables } from '../../process/surroundings/variables.js';
import { SHORTEST_SECRET } from '../../screen/masks/redact.js';
import { Code, literal } from '../../support/literal.js';
import { escapeRegExp } from '../../support/text.js';

const NEW_VARIABLE = 'TEST_PASSWORD';

export class SecretVariables {
  /** Longest first, since one secret may contain another. */
  readonly #values: readonly string[];
  readonly #env: Variables;
  /** The variable name of each secret that the test uses. */
  readonly #names = new Map<string, string>();

  /** `env` has the user's variables. */
  constructor(values: readonly string[], env: Variables) {
    this.#env = env;
    this.#values = values.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length);
  }

  get names(): string[] {
    return [...this.#names.values()];
  }

  foundIn(text: string): string[] {
    return this.#values.filter((value) => text.includes(value));
  }

  /** The code that reads a secret. If the user already has the secret in a variable, that variable is used. */
  codeOf(value: string): Code {
    const own = Object.keys(this.#env).find((name) => this.#env[name] === value && /^[A-Za-z_]\w*$/.test(name));
    const newCount = this.names.filter((name) => name.startsWith(NEW_VARIABLE)).length;
    const name = this.#names.get(value) ?? own ?? (newCount === 0 ? NEW_VARIABLE : `${NEW_VARIABLE}_${newCount + 1}`);
    this.#names.set(value, name);
    return new Code(`secret(${literal(name)})`);
  }

  /** Returns the text or, if it contains secrets, an expression that builds it. */
  hide(text: string): string | Code {
    const found = this.foundIn(text);
    if (found.length === 0) return text;
    const pieces = text.split(new RegExp(`(${found.map(escapeRegExp).join('|')})`)).filter(Boolean);
    return new Code(pieces.map((piece) => literal(found.includes(piece) ? this.codeOf(piece) : piece)).join(' + '));
  }
}

/** The function that a recorded test calls for a secret. */
export const SECRET_FUNCTION: readonly string[] = [
  'function secret(name) {',
  '  if (!process.env[name]) throw new Error(`This test needs the variable ${name}.`);',
  '  return process.env[name];',
  '}',
];
