import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { masks, mountTerminal, spawnShell, spawnTerminal, type Terminal } from '../../../src/index.js';
import { Redactor } from '../../../src/screen/masks/redact.js';
import { redactorOf } from '../../../src/session/state/secrets.js';
import { adviseOption, endingError } from '../../../src/session/verdict/verdict.js';
import { Board } from '../../../src/tools/dashboard/live/board.js';
import { showLocalTerminals } from '../../../src/tools/dashboard/live/local.js';
import { recorderOf } from '../../../src/tools/trace/recorder.js';
import { errorOf, nodeFile, sh } from '../../helpers/helpers.js';
import { failure } from '../../helpers/matchers.js';

/** All that would be written of a terminal whose test failed now. */
async function writtenOf(term: Terminal) {
  const { message } = await errorOf(() => term.waitFor('never', { timeout: 0 }));
  const { events, command } = recorderOf(term.session)!.cast('', redactorOf([term.session]));
  const dataOf = (code: string) => events.flatMap((event) => (event[1] === code ? [event[2]] : [])).join('');
  return [message, command, dataOf('i'), dataOf('o'), dataOf('m')].join('\n');
}

const RAW_PROMPT = `process.stdout.write('Password: '); process.stdin.setRawMode(true).on('data', () => process.stdout.write('*'));`;

describe.each<[string, () => Promise<Terminal>]>([
  ['read -s', () => sh('stty -echo; printf "Code: "; read x; read x', { ready: 'Code' })],
  ['a raw prompt', () => nodeFile(RAW_PROMPT, { ready: 'Password' })],
  [
    'a raw prompt far above the cursor',
    () => sh('stty raw -echo; printf "Password\\n\\n\\n\\n\\n> "; cat >/dev/null', { ready: '>' }),
  ],
  [
    'a mounted prompt',
    () => mountTerminal(({ stdin, stdout }) => void [stdin.setRawMode(true), stdout.write('Your API key?')]),
  ],
])('a password at %s', (_, start) => {
  test.each<[string, (term: Terminal) => unknown]>([
    ['submit', (term) => term.submit('hunter2')],
    ['type, with no Enter yet', (term) => term.type('hunter2')],
    ['paste', (term) => term.paste('hunter2').then(() => term.press('Enter'))],
    ['write', (term) => term.write('hunter2\r')],
    ['press', (term) => term.press('h', 'u', 'n', 'x', 'Backspace', 't', 'e', 'r', '2', 'Enter')],
  ])('is not written after %s', async (_name, send) => {
    const term = await start();
    await send(term);
    expect(await writtenOf(term)).not.toMatch(/hun|"h"/);
  });
});

test.each<[string, () => Promise<Terminal>]>([
  ['shows stars', () => nodeFile(RAW_PROMPT.replace('Password', 'Sesame'), { ready: 'Sesame' })],
  ['shows nothing', () => sh('stty raw -echo; printf "Sesame: "; cat >/dev/null', { ready: 'Sesame' })],
  ['says "Password", and echoes', () => sh('printf "Password: "; read x; read x', { ready: 'Password' })],
])('what is typed at a prompt that %s is not written', async (_, start) => {
  const term = await start();
  await term.submit('hunter2');
  expect(await writtenOf(term)).not.toContain('hun');
});

const SHOWS_LAST_FOUR = `let typed = '';
  process.stdin.setRawMode(true).on('data', (keys) => {
    typed += keys;
    process.stdout.write('\\r> ' + typed.slice(-4).padStart(typed.length, '*'));
  });
  process.stdout.write('Paste your token\\r\\n> ');`;

test('a token is not written though its prompt shows the last characters', async () => {
  const term = await nodeFile(SHOWS_LAST_FOUR, { ready: 'token' });
  await term.paste('hunter2-wxyz');
  await term.waitFor('*wxyz');
  expect(await writtenOf(term)).not.toContain('hun');
});

test.each(['export API_TOKEN="hunter2"', ': login --password hunter2', `: '{"password": "hunter2"}'`])(
  'the secret in the command line %s is not written',
  async (line) => {
    const shell = await spawnShell('bash');
    await shell.run(line);
    const written = await writtenOf(shell);
    expect(written).toContain(line.replace('hunter2', '*******'));
    expect(written).not.toContain('hunter2');
  },
);

test('what is piped to --password-stdin is not written', async () => {
  const args = ['-c', 'echo "bad: $(cat)"; read x </dev/tty', 'login', '--password-stdin'];
  const term = await spawnTerminal('sh', args, { stdin: 'hunter2\n', ready: 'bad' });
  expect(await writtenOf(term)).toContain('bad: *******');
});

test('text that is echoed, or that drives a raw program, is no secret', async () => {
  const term = await sh('printf "Name of the token: "; read x; stty raw -echo; clear; echo raw; cat >/dev/null', {
    ready: 'Name',
  });
  await term.submit('my-token');
  await term.waitFor('raw');
  await term.submit('jjjj');
  expect(await writtenOf(term)).toContain('Last inputs: submit("my-token"), submit("jjjj")');
});

test('a variable is a secret by its name, unless it is short, and a matcher still sees it', async () => {
  const env = { NPM_TOKEN: 'aaaa-1111', PGPASSWORD: 'bbbb-2222', USE_KEY: 'true', KEYMAP: 'dvorak' };
  const term = await sh('echo $NPM_TOKEN $PGPASSWORD $USE_KEY $KEYMAP; read x', { env });
  await expect(term).toMatchScreen('aaaa-1111 bbbb-2222 true dvorak');
  expect(await writtenOf(term)).toContain('********* ********* true dvorak');
});

test('the dashboard shows no secret', async ({ onTestFinished }) => {
  const board = new Board();
  onTestFinished(showLocalTerminals(board));
  const script = String.raw`printf '\033]2;hunter2\007'; echo hunter2; seq 9; echo is hunter2; read x`;
  const term = await sh(script, { secrets: ['hunter2'], ready: 'is' });
  const source = board.sources.get(term.id)!;
  const shown = JSON.stringify([source.read(), await source.scrollback()]);
  expect([shown.includes('is *******'), shown.includes('hunter2')]).toEqual([true, false]);
});

test('wherever a line or a trace cuts a secret, no piece of four characters is left', () => {
  const secret = fc.stringMatching(/^[a-z0-9]{4,30}$/);
  fc.assert(
    fc.property(secret, fc.nat(30), fc.constantFrom('│\n1 │', '\r\n', '\x1b[31m', '" → "'), (value, at, cut) => {
      const redactor = new Redactor([value]);
      const parts = [`A ${value.slice(0, at)}`, `${value.slice(at)} B`];
      expect(redactor.parts(parts).join('')).toBe(`A ${'*'.repeat(value.length)} B`);
      expect(redactor.text(parts.join(cut)).replace(cut, ' ')).not.toMatch(/[a-z0-9]{4}/);
    }),
  );
});

test('a secret is found with a code before each of its characters, as zsh repaints a line', () => {
  const painted = Array.from('hunter2', (char) => `\x1b[27m${char}`);
  expect(new Redactor(['hunter2']).parts(painted)).toEqual(Array(7).fill('\x1b[27m*'));
  expect(new Redactor(['hunter2']).text('‹red:hu›‹blue:nt›‹red:er2›')).toBe('‹red:**›‹blue:**›‹red:***›');
});

test.each([masks.uuid, /[\da-f-]{36}/])('a mask within a secret exposes none of the rest: %#', async (mask) => {
  const env = { API_KEY: 'Zq75wxyz_0b54e1c2-9f3a-4d6e-8a7b-1c2d3e4f5a6b_tail' };
  const term = await sh('echo $API_KEY; read x', { cols: 80, env, mask, ready: 'tail' });
  expect(await failure(() => expect(term).toMatchScreen('other', { timeout: 0 }))).not.toMatch(/Zq75|tail/);
});

test('the error of a component does not bring a secret along as its cause', async () => {
  const term = await mountTerminal(() => Promise.reject(new Error('bad hunter2')), { secrets: ['hunter2'] });
  await term.waitForExit();
  expect(inspect(endingError(term.session, adviseOption))).not.toContain('hunter2');
  await expect(term.result).rejects.toThrow('bad hunter2');
});

// With `trace: 'off'`, no message repeats anything that the test sent.
const silentReader = () => sh('stty -echo -icanon; echo ready; cat >/dev/null', { ready: 'ready', trace: 'off' });

test.each([
  ['runs out of time', 'sleep 600 # hunter2', 'WAIT_TIMEOUT'],
  ['ends the shell', 'exit # hunter2', 'PROCESS_EXITED'],
  ['leaves a quote open', 'echo "hunter2', 'INVALID_OPTION'],
  ['is not one line', 'echo\nhunter2', 'INVALID_OPTION'],
])('a shell line that %s is not quoted', async (_, line, code) => {
  const shell = await spawnShell('sh', { trace: 'off' });
  const error = await errorOf(() => shell.run(line, code === 'WAIT_TIMEOUT' ? { timeout: 500 } : {}));
  expect(error.code).toBe(code);
  expect(error.message).not.toContain('hunter2');
});

test('pressed characters are left out, and other keys are named', async () => {
  const term = await silentReader();
  await term.press('h', 'Shift+U', 'Space', 'Numpad2', 'Ctrl+A', 'Enter');
  await expect(term.waitFor('never', { timeout: 0 })).rejects.toThrow(
    'Last inputs: press(…, …, …, …, "Ctrl+A", "Enter")',
  );
});

test('text that is given to press by mistake is not quoted', async () => {
  const term = await silentReader();
  await expect(term.press('Tab', 'hunter2')).rejects.toThrow(/^Argument 2 of press is not a key/);
});

test('an echo that has been cleared is not brought back', async () => {
  const term = await sh(String.raw`echo ready; read x; printf '\033[2J\033[Hwelcome'; read x`, {
    ready: 'ready',
    trace: 'off',
  });
  await term.write('hunter2\r');
  await term.waitFor('welcome');
  expect((await errorOf(() => term.waitFor('never', { timeout: 0 }))).message).not.toContain('hunter2');
});

test.each([
  ['before its prompt is painted', 'read x; printf "Password: "; read x', 'Password'],
  ['before a form is painted', 'read x; printf "Name: API token: "; read x', 'token'],
  ['at a prompt that echoes', 'printf "API token: "; read x; echo ok; read x', 'ok'],
  [
    'below a label, with the cursor hidden',
    String.raw`printf '\033[?25lYour API key\n| '; read x; echo ok; read x`,
    'ok',
  ],
])('a secret is known when it is sent %s', async (_, script, end) => {
  const term = await sh(script, { cols: 40 });
  await term.submit('hunter2');
  await term.waitFor(end);
  expect(await writtenOf(term)).not.toMatch(/hunter2|hhuunn/);
});

test.each([
  ['at a prompt of its own', 'printf "User: "; read x; printf "Password: "; read x; read x', { ready: 'User' }],
  ['ahead of its own prompt', 'read x; printf "Password: "; read x; read x', {}],
  [
    'as the name of a token',
    'printf "Name of the token: "; read x; printf "Password: "; read x; read x',
    { ready: 'Name' },
  ],
  ['ahead of the name of a token', 'read x; printf "Name of the token: Password: "; read x; read x', {}],
])('a name is no secret when it is sent %s', async (_, script, options) => {
  const term = await sh(script, options);
  await term.submit('annabel');
  await term.waitFor('Password');
  await term.submit('hunter2');
  expect(await writtenOf(term)).toContain('Last inputs: submit("annabel"), submit(…)');
});
