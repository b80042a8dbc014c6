// What one would write with node-pty and xterm alone, as their documentation shows them.
import { createRequire } from 'node:module';

const require = createRequire(new URL('../package.json', import.meta.url));
const [pty, { Terminal }] = [require('node-pty'), require('@xterm/headless')];

export function spawnNaive(command, args) {
  const child = pty.spawn(command, args, { cols: 80, rows: 24, env: { PATH: process.env.PATH } });
  const terminal = new Terminal({ cols: 80, rows: 24, scrollback: 10_000, allowProposedApi: true });
  const exited = new Promise((resolve) => child.onExit(resolve));
  const line = (row) => terminal.buffer.active.getLine(terminal.buffer.active.baseY + row);
  const text = () => Array.from({ length: 24 }, (_, row) => line(row).translateToString(true)).join('\n');
  child.onData((data) => terminal.write(data));
  return {
    write: (data) => child.write(data),
    text,
    waitFor: (marker) =>
      new Promise((resolve) => {
        const listener = terminal.onWriteParsed(() => text().includes(marker) && resolve(listener.dispose()));
      }),
    close: () => (child.kill(), exited),
  };
}
