import { deferred } from '../../support/clock.js';
import { CommandError } from '../../support/command-error.js';
import { toLine } from '../../support/ndjson.js';
import type { Warn } from '../../support/problem.js';
import type { AttachInput, AttachOutput } from '../attach/attachment.js';
import { DEBUGGED_PREFIX, debuggedSocket } from '../attach/debugged-socket.js';
import { assertTty, HOTKEY, windowSize, withUserTerminal } from '../attach/user-terminal.js';
import { ask, type Connection, connectToRuntime, greet } from './client.js';
import { unknownTab } from './protocol.js';

async function connectTo(name: string, warn: Warn): Promise<Connection> {
  const isDebugged = name.startsWith(DEBUGGED_PREFIX);
  const connection = await (isDebugged ? greet(debuggedSocket(name)) : connectToRuntime('attach', warn));
  if (connection) return connection;
  throw isDebugged
    ? new CommandError('UNKNOWN_TAB', `No running test has the terminal ${JSON.stringify(name)}.`)
    : unknownTab(name, []);
}

/** Lets the user work in a tab from their own terminal. Returns the reason why the attachment ended. */
export async function attachToTab(tab: string, warn: Warn): Promise<string> {
  assertTty('attach');
  const connection = await connectTo(tab, warn);
  const { socket } = connection;
  const ending = deferred<string | undefined>();
  const send = (message: AttachInput): boolean => socket.write(toLine(message));
  const detach = (): void => ending.resolve(`Detached from ${tab}.`);
  socket.on('close', () => ending.resolve(undefined));

  function onInput(bytes: string): void {
    const [input = '', afterHotkey] = bytes.split(HOTKEY);
    if (input) send({ input });
    if (afterHotkey !== undefined) detach();
  }

  function show(message: unknown): void {
    const { paint, ended } = message as AttachOutput;
    if (paint) process.stdout.write(paint);
    if (ended) ending.resolve(ended);
  }

  // The first paint may arrive before the user's terminal is ready for it.
  const earlyMessages: unknown[] = [];
  connection.onMessage = (message) => earlyMessages.push(message);
  try {
    await ask(connection, { action: 'attach', tab }, warn);
    const reason = await withUserTerminal(onInput, async (interrupted) => {
      connection.onMessage = show;
      earlyMessages.forEach(show);
      send(windowSize());
      process.stdout.on('resize', () => send(windowSize()));
      void interrupted.then(detach);
      await ending.promise;
      connection.onMessage = () => {};
      return ending.promise;
    });
    if (reason) return reason;
    throw new CommandError('RUNTIME_FAILED', 'The runtime ended.');
  } finally {
    socket.destroySoon();
  }
}
