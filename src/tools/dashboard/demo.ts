// The program in the panes of `ttysnap dashboard --demo`.
import { itemAt, required } from '../../support/collections.js';

const bar = (share: number): string => `\x1b[32m${'█'.repeat(share)}\x1b[90m${'░'.repeat(30 - share)}\x1b[m`;

const SCENES: Record<string, (tick: number) => string> = {
  progress: (tick) =>
    `\x1b[H${['compile', 'link', 'test'].map((task, index) => `\n  ${task.padEnd(8)} ${bar(Math.floor(tick / (index + 1)) % 31)}\n`).join('')}`,
  log: (tick) => `${tick % 9 === 8 ? '\x1b[33m WARN' : '\x1b[34m INFO'}\x1b[m request ${tick} served\n`,
  colors: (tick) =>
    `\x1b[H${Array.from({ length: 60 * 13 }, (_, cell) => `\x1b[48;5;${16 + ((tick + (cell % 60) + Math.floor(cell / 60) * 6) % 216)}m `).join('')}\x1b[m`,
};

const scene = required(SCENES[itemAt(process.argv, 2)]);
let ticks = 0;
process.stdout.write('\x1b[?25l');
setInterval(() => process.stdout.write(scene(ticks++)), 200);
