// Tests the Ink menu of examples/vitest, then changes one of its colours and shows the failure.
import { spawnSync } from 'node:child_process';
import { copyExample, turnAccentRed, VITEST } from './example-project.js';

const cwd = copyExample();
const say = (text) => console.log(`\n\x1b[1m${text}\x1b[0m`);
const vitest = () => spawnSync(process.execPath, VITEST, { cwd, stdio: 'inherit' }).status;

say('1. The tests drive a real Ink menu in a PTY, and compare its screen with a golden.');
const hasPassed = vitest() === 0;
say("2. The menu's accent changes from green to red. No text changes, and the test must fail.");
turnAccentRed(cwd);
const isAsPlanned = vitest() === 1 && hasPassed;
say(
  isAsPlanned
    ? 'That failure is the point. In a project, you would fix the colour or accept it with -u.'
    : 'The demo did not go as it should.',
);
process.exitCode = isAsPlanned ? 0 : 1;
