// Under Wine a child gets no standard handles, so this opens its console by name.
const { spawn } = require('node:child_process');
const { openSync, readSync, writeFileSync, writeSync } = require('node:fs');

const output = openSync('\\\\.\\CONOUT$', 'r+');
const say = (line) => writeSync(output, `${line}\r\n`);
const [task, ...args] = process.argv.slice(2);

const tasks = {
  exit() {
    say('leaving');
    process.exit(Number(args[0]));
  },
  ask() {
    say('name?');
    const answer = Buffer.alloc(100);
    const length = readSync(openSync('\\\\.\\CONIN$', 'r+'), answer);
    say(`hello-${answer.toString('utf8', 0, length).trim()}`);
  },
  stay() {
    say(`pid=${process.pid};`);
    setInterval(() => {}, 1000);
  },
  parent() {
    spawn(process.execPath, [__filename, 'stay'], { stdio: 'ignore' });
  },
  save: () => writeFileSync('args.json', JSON.stringify(args)),
};
tasks[task]();
