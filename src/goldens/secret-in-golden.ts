// Goldens are committed, so ttysnap refuses to write one that contains a secret.
import { SHORTEST_SECRET } from '../screen/masks/redact.js';
import { type NamedSecret, secretsInVariables } from '../session/state/secret-values.js';
import { literal } from '../support/literal.js';

/** A shorter value, such as `postgres`, is often on a screen for another reason. */
const SHORTEST_FROM_VARIABLE = 16;
/** A shorter value could be formed by chance, from the end of one word and the start of the next. */
const SHORTEST_WRAPPED = 8;
/** Characters that line wrapping, golden markup or the runner's escaping may insert into a value. */
const FILLING = /‹[^:‹›]*:|│\*$|[\s│┃║|›\\]/gm;

/** The secrets in `env` that must stay out of goldens. */
export function unstorableIn(env: Readonly<Record<string, string | undefined>>): NamedSecret[] {
  return secretsInVariables(env).filter(({ value }) => value.length >= SHORTEST_FROM_VARIABLE);
}

function adviseMask({ name, value }: NamedSecret): string {
  const isWhole = process.env[name] === value;
  const pattern = isWhole ? `process.env${/^\w+$/.test(name) ? `.${name}` : `[${literal(name)}]`}` : 'theSecret';
  return `mask: { pattern: ${pattern}, replace: ${literal(`<${isWhole ? name : 'secret'}>`)}, flow: true }`;
}

/** Why a text must not be stored, if it contains a value from the `secrets` option or a secret from `process.env`. */
export function explainSecretIn(text: string, declared: readonly string[]): string[] | undefined {
  const fromOption = declared.filter(({ length }) => length >= SHORTEST_SECRET).map((value) => ({ name: '', value }));
  const secrets = [...unstorableIn(process.env), ...fromOption];
  if (secrets.length === 0) return undefined;
  const joined = text.replace(FILLING, '');
  function isWrapped(value: string): boolean {
    const bare = value.replace(FILLING, '');
    return bare.length >= SHORTEST_WRAPPED && joined.includes(bare);
  }
  const found = secrets.find(({ value }) => text.includes(value) || isWrapped(value));
  if (!found) return undefined;
  return [
    `The snapshot would hold a secret from ${found.name ? `the variable ${found.name}` : 'the option secrets'}, so it is not written.`,
    `If the program should show it, start the terminal with ${adviseMask(found)}`,
    ...(text.includes(found.value) ? [] : ['If the program itself has wrapped it, give the terminal more cols too.']),
  ];
}
