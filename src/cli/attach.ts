import type { AttachInput, AttachOutput } from '../daemon/attachment.js';
import { ask, connectToRuntime } from '../daemon/client.js';
import { CommandError, unknownTab } from '../daemon/protocol.js';
import { toLine } from '../support/ndjson.js';
import { output } from './output.js';
import { HOTKEY, requireTty, windowSize, withUserTerminal } from './user-terminal.js';

export async function attachTo(tab: string): Promise<void> {
  requireTty('attach');
  const connection = await connectToRuntime(false, false, output.warn);
  if (!connection) throw unknownTab(tab, []);
  const { socket } = connection;
  const send = (message: AttachInput): void => void socket.write(toLine(message));
  const early: unknown[] = [];
  connection.onMessage = (message) => early.push(message);
  let finish: (reason: string | undefined) => void;
  const finished = new Promise<string | undefined>((resolve) => (finish = resolve));
  const detach = (): void => finish(`Detached from ${tab}.`);
  socket.on('close', () => finish(undefined));

  const onInput = (bytes: string): void => {
    const [input = '', rest] = bytes.split(HOTKEY);
    if (input) send({ input });
    if (rest !== undefined) detach();
  };
  try {
    await ask(connection, { action: 'attach', tab }, output.warn);
    const reason = await withUserTerminal(onInput, (interrupted) => {
      connection.onMessage = (message) => {
        const { paint, ended } = message as AttachOutput;
        if (paint) process.stdout.write(paint);
        if (ended) finish(ended);
      };
      early.forEach(connection.onMessage);
      send(windowSize());
      process.stdout.on('resize', () => send(windowSize()));
      void interrupted.then(detach);
      return finished.finally(() => (connection.onMessage = () => {}));
    });
    if (!reason) throw new CommandError('RUNTIME_FAILED', 'The runtime ended.');
    output.result({ reason }, reason);
  } finally {
    socket.destroySoon();
  }
}
