import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchAgent } from '../dist/agent.js';
import { here, run } from './measure.js';
import { renderScreen, spawnTerminal } from './ours.js';

const twoWrites = (...args) => ({
  command: ['python3', [here('../test/fixtures/two-writes.py'), ...args]],
  ready: 'ready',
  step: (n) => ['x', `first ${n}\nsecond ${n}`],
});

/** Each step gives a key and the whole text that must be on the next settled screen. */
function programs({ folder, random }) {
  const file = join(folder, 'lines');
  const lines = (from, count) => Array.from({ length: count }, (_, row) => `line ${from + row}`).join('\n');
  writeFileSync(file, `${lines(0, 500)}\n`);
  let selected = 0;
  const menu = () => {
    const key = selected === 0 || (selected === 1 && random(2) === 0) ? 'Down' : 'Up';
    selected += key === 'Down' ? 1 : -1;
    const rows = [
      'Pick a task',
      ...['Build', 'Test', 'Deploy'].map((task, row) => `${row === selected ? '>' : ' '} ${task}`),
    ];
    return [
      key,
      [`╭${'─'.repeat(38)}╮`, ...rows.map((row) => `│ ${row.padEnd(37)}│`), `╰${'─'.repeat(38)}╯`].join('\n'),
    ];
  };
  return {
    vim: {
      command: ['vim', ['-u', 'NONE', '-N', '-n', '-c', 'set shortmess+=F', '-c', 'echo', file]],
      ready: 'line 0',
      step: (n) => ['Ctrl+E', lines(n, 9)],
    },
    less: { command: ['less', [file]], ready: 'line 0', step: (n) => ['Down', `${lines(n, 9)}\n:`] },
    Ink: {
      command: [process.execPath, [here('../examples/vitest/menu.js')]],
      ready: 'Pick a task',
      step: menu,
      reset: () => (selected = 0),
    },
    'sleeps 50 ms between two writes': twoWrites('sleep', '0.05'),
    'computes 300 ms between two writes': twoWrites('compute', '0.3'),
    'holds an update open for 300 ms': twoWrites('sync', '0.3'),
  };
}

const STEPS_A_TERMINAL = 10;

async function countWrong({ command, ready, step, reset }, runs) {
  let wrong = 0;
  for (let done = 0; done < runs;) {
    reset?.();
    const term = await spawnTerminal(...command, { cols: 40, rows: 10, ready });
    for (let n = 1; n <= STEPS_A_TERMINAL && done < runs; n++, done++) {
      const [key, expected] = step(n);
      await term.press(key);
      if ((await term.waitForSettled()).text() === expected) {
        continue;
      }
      wrong++;
      await term.waitFor((screen) => screen.text() === expected);
    }
    await term.close();
  }
  return wrong;
}

export async function screens(context) {
  const runs = context.scaled(200);
  for (const probe of ['1', '0']) {
    process.env.TTYSNAP_IDLE_PROBE = probe;
    // They run side by side, which only adds to the load.
    const results = await Promise.all(
      Object.entries(programs(context)).map(async ([name, program]) => [name, await countWrong(program, runs)]),
    );
    for (const [name, wrong] of results) {
      context.report(
        `${name}, probe ${probe === '1' ? 'on' : 'off'}`,
        `${wrong} wrong of ${runs}`,
        wrong === 0,
        probe === '1',
      );
    }
  }
  delete process.env.TTYSNAP_IDLE_PROBE;
}

export async function lateLine({ folder, scaled, report }) {
  const golden = renderScreen('golden', { cols: 8, rows: 3 })
    .toString()
    .replace(/ cursor.*/, '');
  const names = ['control', ...Array.from({ length: scaled(200) }, (_, n) => `run ${n}`)];
  writeFileSync(
    join(folder, 'late.snap'),
    names.map((name) => `exports[\`${name} 1\`] = \`\n${golden}\n\`;\n`).join(''),
  );
  const env = {
    ...process.env,
    GOLDENS: join(folder, 'late.snap'),
    RUNS: String(scaled(200)),
    TTYSNAP_OUTPUT_DIR: join(folder, 'out'),
    CI: 'true',
  };
  const args = [here('../node_modules/vitest/vitest.mjs'), 'run', '--root', here('late-line'), '--reporter=json'];
  const { stdout } = await run(args, { env }).catch((error) => error);
  const tests = JSON.parse(stdout).testResults[0].assertionResults;
  const caught = tests.filter((test) => /"late"/.test(test.failureMessages[0])).length;
  const control = tests.filter((test) => test.status === 'passed').length;
  report(
    'a line that comes 50 ms after the golden fails the snapshot',
    `${caught} of ${tests.length - 1}`,
    caught === tests.length - 1 && control === 1,
  );
}

export async function spinners({ scaled, report }) {
  const script = "let n = 0; setInterval(() => process.stdout.write(`\\r${'-/|'[n++ % 3]} at ${Date.now()}`), 20)";
  const runs = scaled(20);
  let [settled, named] = [0, 0];
  for (let n = 0; n < runs; n++) {
    const masked = await spawnTerminal(process.execPath, ['-e', script], { mask: [/^./, /\d+/], ready: 'at' });
    settled += Number((await masked.waitForSettled()).toString().includes('▒ at ▒'));
    const bare = await spawnTerminal(process.execPath, ['-e', script], { ready: 'at' });
    named += Number(
      await bare.waitForSettled({ timeout: 2000 }).then(
        () => false,
        (error) => /keep changing:\n {2}row 0, col 0/.test(error.message),
      ),
    );
    await Promise.all([masked.close(), bare.close()]);
  }
  report('a masked spinner and clock settle', `${settled} of ${runs}`, settled === runs);
  report('unmasked, the failure names the moving cells', `${named} of ${runs}`, named === runs);
}

export async function agentTurns({ folder, scaled, random, report }) {
  const profile = {
    command: process.execPath,
    args: [here('../test/fixtures/agent.js'), 'theme', 'trust'],
    ready: '? for help',
    busy: 'esc to stop',
    gates: [
      { name: 'trust', marker: 'Trust this folder?', keys: ['y'] },
      { name: 'theme', marker: 'Choose a theme', keys: ['Enter'] },
    ],
    parseReply: (text) => /● ([^]*?)\n─/.exec(text)?.[1] ?? '',
  };
  const log = join(folder, 'prompts');
  const agent = await launchAgent(profile, { rows: 20, env: { AGENT_LOG: log } });
  const prompts = Array.from(
    { length: scaled(100) },
    () => ['hello', 'long', 'silent', 'late', 'two\nlines'][random(5)],
  );
  let right = 0;
  for (const [n, prompt] of prompts.entries()) {
    const lines = (await agent.run(prompt)).split('\n');
    right += Number(
      lines[0] === `turn ${n + 1}: ${prompt.replace('\n', '/')} key=none` &&
        lines.length === (prompt === 'long' ? 61 : 1),
    );
  }
  await agent.close();
  const isOnce = readFileSync(log, 'utf8') === prompts.map((prompt) => `${JSON.stringify(prompt)}\n`).join('');
  report(
    'agent turns that submit once and give the right reply',
    `${right} of ${prompts.length}`,
    isOnce && right === prompts.length,
  );
}
