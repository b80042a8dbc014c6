import { expect, test } from 'vitest';
import { secretsInArguments, secretsInVariables } from '../../src/session/secret-values.js';

const valuesIn = (env: Record<string, string>) => secretsInVariables(env).map(({ value }) => value);

test.each(['DB_PASS', 'MYSQL_PWD', 'SSHPASS', 'GH_PAT', 'npm_config__auth', 'apiKey', 'REDIS_PW'])(
  '%s is a secret',
  (name) => {
    expect(valuesIn({ [name]: 'tiger123' })).toEqual(['tiger123']);
  },
);

test.each(['PWD', 'OLDPWD', 'BYPASS', 'SSH_AUTH_SOCK', 'TOKEN_FILE', 'GIT_CONFIG_KEY_0', 'COMPAT'])(
  '%s is none',
  (name) => {
    expect(valuesIn({ [name]: 'tiger123' })).toEqual([]);
  },
);

test.each([
  ['postgres://ann:p%40ss-word@db/app', ['p%40ss-word', 'p@ss-word']],
  ['redis://:tiger123@cache', ['tiger123']],
  ['Server=db;Password=tiger123;User=ann', ['tiger123']],
  ['https://example.test/hook?id=123456&access_token=tiger123', ['tiger123']],
  ['http://localhost:3000/a@b', []],
])('%s holds %j', (value, secrets) => {
  expect(valuesIn({ TARGET: value })).toEqual(secrets);
});

test.each([
  [['--token', 'tiger123'], ['tiger123']],
  [['--api-key=tiger123'], ['tiger123']],
  [['-H', 'Authorization: Bearer tiger123tiger123'], ['tiger123tiger123']],
  [['--url=https://ann:tiger123@example.test'], ['tiger123']],
  [['--sort-key', 'created', '--password', '--verbose', '--no-token', 'deploy'], []],
])('the arguments %j hold %j', (args, secrets) => {
  expect([...new Set(secretsInArguments(args))]).toEqual(secrets);
});
