// The program behind each stubbed command. Usage: node stub.cjs ADDRESS NAME ARGUMENT…
import { connect } from 'node:net';
import { readMessages, toLine } from '../../support/ndjson.js';
import { type FromStub, MOST_STDIN_BYTES, NODE_VARIABLES, SET_ASIDE, type ToStub } from './messages.js';

const [address = '', name = '', ...args] = process.argv.slice(2);
const socket = connect(address);
const send = (message: FromStub): void => void socket.write(toLine(message));

function environmentOfCaller(): Record<string, string> {
  const env = { ...process.env } as Record<string, string>;
  for (const variable of NODE_VARIABLES) {
    const value = env[SET_ASIDE + variable];
    delete env[SET_ASIDE + variable];
    if (value) env[variable] = value;
  }
  return env;
}

async function sendStdin(): Promise<void> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MOST_STDIN_BYTES) return send({ type: 'stdin-too-long' });
  }
  send({ type: 'stdin', bytes: Buffer.concat(chunks).toString('base64') });
}

/** Ignores write errors, since the reader may have closed the pipe, as `head` does. */
function print(stream: 'stdout' | 'stderr', base64: string): Promise<unknown> | undefined {
  if (base64 === '') return undefined;
  return new Promise((resolve) => process[stream].on('error', resolve).write(base64, 'base64', resolve));
}

async function obey(message: ToStub): Promise<void> {
  if (message.type === 'read-stdin') return sendStdin();
  await print('stdout', message.stdout);
  await print('stderr', message.stderr);
  process.exit(message.code);
}

// Without an answer, the command has failed.
process.exitCode = 1;
socket.on('error', () => process.exit());
send({ type: 'call', name, args, cwd: process.cwd(), env: environmentOfCaller() });
readMessages(
  socket,
  Infinity,
  (message) => void obey(message as ToStub),
  () => process.exit(),
);
