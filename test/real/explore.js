// Usage: node test/real/explore.js [program...]
// Explores programs that we did not write. No listed key can run a command or change a file.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { explore } from '../../dist/explore.js';
import { spawnTerminal } from '../../dist/index.js';
import { installDebian, installed } from './install.js';
import { withLoopbackOnly } from './offline.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const files = { 'a/x.txt': 'hello\n'.repeat(50), 'b.txt': 'some text\n'.repeat(300), 'c/d/e': 'e' };
const MOVES = ['Up', 'Down', 'Left', 'Right', 'PageUp', 'PageDown', 'Home', 'End'];

/** `bug` is what the message must hold. Each of those also shows in tmux. Any other finding is a false alarm. */
const PROGRAMS = {
  gdu: { command: ['gdu'], keys: [...MOVES, '?', '/', 'Escape', 'n', 's'], quit: 'q' },
  hexedit: { command: ['hexedit', 'b.txt'], keys: [...MOVES, 'Tab'], quit: 'Ctrl+C' },
  vifm: { command: ['vifm'], keys: ['Up', 'Down', 'Tab', 'Escape'], quit: ['Z', 'Q'] },
  nnn: { command: ['nnn'], keys: ['Up', 'Down', 'Left', '.', 'd', 'Escape', '/'], quit: 'q' },
  calcurse: { command: ['calcurse'], keys: [...MOVES, 'Tab', 'Escape'], quit: ['q', 'y'] },
  btop: { command: ['btop'], keys: [...MOVES, 'h', 'Escape', '1', '2'], quit: 'q' },
  htop: { command: ['htop', '--readonly'], keys: [...MOVES, 'h', 't', 'Escape', '/'], quit: 'q' },
  less: { command: ['less', 'b.txt'], keys: [...MOVES, 'h', '/', 'Escape'], quit: 'q' },
  nano: { command: ['nano', '--view', 'b.txt'], keys: [...MOVES, 'Ctrl+G', 'Ctrl+W', 'Escape'], quit: 'Ctrl+X' },
  nudoku: {
    command: ['/usr/games/nudoku'],
    keys: MOVES,
    quit: 'Q',
    bug: /SIGABRT[^]*It printed:\n.*(?:corrupt|malloc|free)/,
  },
  ncdu: { command: ['ncdu'], keys: [...MOVES, '?', 'i', 'n'], quit: 'q', bug: /does not stop computing[^]*80x1/ },
  fzf: { command: ['sh', '-c', 'seq 100 | fzf --border'], steps: 60, bug: /leaves old text/ },
  Ink: { command: [process.execPath, here('apps/boxed.js')], steps: 30, bug: /leaves old text/ },
  Textual: {
    command: [installed('python'), here('apps/options.py')],
    quit: 'Ctrl+Q',
    fastForward: true,
    steps: 50,
    bug: /It printed:[^]*ValueError/,
  },
};

async function passes(name) {
  const { command, bug, ...options } = PROGRAMS[name];
  const startedAt = performance.now();
  const start = (size) => spawnTerminal(command[0], command.slice(1), { ...size, files });
  const { result, message } = await explore(start, options).then(
    (coverage) => ({ result: JSON.stringify(coverage) }),
    (error) => ({ result: error.message.split('\n')[0], message: error.message }),
  );
  const hasPassed = bug ? bug.test(message) : message === undefined;
  console.log(
    `${hasPassed ? 'ok' : 'WRONG'} ${name}, ${Math.round((performance.now() - startedAt) / 1000)} s: ${result}`,
  );
  if (!hasPassed && message) {
    console.log(message);
  }
  return hasPassed;
}

const [first, ...others] = process.argv.slice(2);
if (first === '--offline') {
  for (const name of others) {
    if (!(await passes(name))) {
      process.exitCode = 1;
    }
  }
} else {
  const names = first ? [first, ...others] : Object.keys(PROGRAMS);
  installDebian(names.filter((name) => name === name.toLowerCase()));
  const command = withLoopbackOnly(process.execPath, [here('explore.js'), '--offline', ...names]);
  process.exitCode = spawnSync(...command, { stdio: 'inherit' }).status ?? 1;
}
