// A menu with no dependency.
const tasks = ['Build', 'Test', 'Ship 日本'];
let chosen = 0;

function paint() {
  const rows = tasks.map((task, index) => (index === chosen ? `\x1b[1;36m> ${task}\x1b[m` : `  ${task}`));
  process.stdout.write(`\x1b[H\x1b[JPick a task\n${rows.join('\n')}`);
}

process.stdin.setRawMode(true).on('data', (key) => {
  if (String(key) === '\x1b[B') {
    chosen++;
  }
  paint();
});
paint();
