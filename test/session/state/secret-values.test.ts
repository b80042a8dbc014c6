import { expect, test } from 'vitest';
import { secretsInArguments, secretsInVariables } from '../../../src/session/state/secret-values.js';

const valuesIn = (env: Record<string, string>) => secretsInVariables(env).map(({ value }) => value);

test.each(['DB_PASS', 'MYSQL_PWD', 'SSHPASS', 'GH_PAT', 'npm_config__auth', 'apiKey', 'REDIS_PW', 'SLACK_WEBHOOK_URL'])(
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
  ['https://tiger123tiger123@example.test/repo.git', ['tiger123tiger123']],
  ['//registry.example.test/:_authToken=tiger123', ['tiger123']],
  ['{"key": "colour", "password": "tiger 123"}', ['tiger 123']],
  ['ssh://git@example.test/repo.git', []],
  ['http://localhost:3000/a@b', []],
])('%s holds %j', (value, secrets) => {
  expect(valuesIn({ TARGET: value })).toEqual(secrets);
});

test.each([
  [['--token', 'tiger123'], ['tiger123']],
  [['--api-key=tiger123'], ['tiger123']],
  [['-H', 'Authorization: Bearer tiger123tiger123'], ['tiger123tiger123']],
  [['--url=https://ann:tiger123@example.test'], ['tiger123']],
  [['-c', 'cd app && tool --token "tiger 123"; ls'], ['tiger 123']],
  [['-c', 'API_TOKEN="tiger123" tool'], ['tiger123']],
  [['-u', 'ann:tiger123'], ['tiger123']],
  [['--auth', 'browser', '-u', 'https://example.test', '--user', 'annabel'], []],
  [['--sort-key', 'created', '--password', '--verbose', '--no-token', 'deploy'], []],
])('the arguments %j hold %j', (args, secrets) => {
  expect([...new Set(secretsInArguments(args))]).toEqual(secrets);
});
