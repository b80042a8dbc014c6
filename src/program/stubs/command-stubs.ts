import { AsyncResource } from 'node:async_hooks';
import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { deferred } from '../../support/deferred.js';
import { TtysnapError, unsupported } from '../../support/errors.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { packageFile } from '../../support/package.js';
import { platform } from '../../support/platform.js';
import { required } from '../../support/required.js';
import { quote } from '../../support/text.js';
import { type CommandHandlers, resultOf } from './handlers.js';
import {
  type FromStub,
  type Invocation,
  LONGEST_MESSAGE,
  MOST_STDIN_BYTES,
  NODE_VARIABLES,
  SET_ASIDE,
} from './messages.js';

const forShell = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

function scriptFor(name: string, address: string): string {
  const setAside = NODE_VARIABLES.map((variable) => `export ${SET_ASIDE}${variable}="$${variable}"; unset ${variable}`);
  const command = [process.execPath, packageFile('dist', 'stub.cjs'), address, name].map(forShell).join(' ');
  return ['#!/bin/sh', ...setAside, `exec ${command} "$@"`, ''].join('\n');
}

/** Commands that stand first on a program's `PATH`, and ask the test what to do. */
export class CommandStubs {
  readonly folder: string;
  readonly #handlers: CommandHandlers;
  readonly #onFailure: (error: unknown) => void;
  /** A handler belongs to the test that gave it. */
  readonly #server: Server = createServer(AsyncResource.bind((socket: Socket) => this.#welcome(socket)));
  /** Each call under way, with the name of its command once that has come. */
  readonly #calls = new Map<Socket, string | undefined>();

  /** `parent` is a folder that only this user can enter. */
  constructor(handlers: CommandHandlers, parent: string, onFailure: (error: unknown) => void) {
    if (platform().isWindows) {
      throw unsupported(
        'Windows cannot stub commands: a program that starts one without a shell would get the real one.',
      );
    }
    this.#handlers = handlers;
    this.#onFailure = onFailure;
    this.folder = join(parent, 'bin');
    const address = join(parent, 'stubs');
    mkdirSync(this.folder);
    for (const name of Object.keys(handlers)) {
      writeFileSync(join(this.folder, name), scriptFor(name, address), { mode: 0o755, flag: 'wx' });
      // On a file system that runs nothing, the search would go on to the real command.
      accessSync(join(this.folder, name), constants.X_OK);
    }
    this.#server.on('error', onFailure).listen({ path: address, exclusive: true });
  }

  /** What the program waits for, as the end of the sentence "The program …". */
  get awaited(): string | undefined {
    const [call] = this.#calls;
    return call && `waits for the handler of ${call[1] === undefined ? 'a command' : quote(call[1])}`;
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#calls.keys()) socket.destroy();
  }

  #welcome(socket: Socket): void {
    this.#calls.set(socket, undefined);
    socket.on('error', () => {}).on('close', () => this.#calls.delete(socket));
    const input = deferred<string>();
    let isAsked = false;
    function stdin(): Promise<string> {
      if (!isAsked) socket.write(toLine({ type: 'read-stdin' }));
      isAsked = true;
      return input.promise;
    }
    const receive = (message: FromStub): void => {
      if (message.type === 'call') void this.#answer(socket, message, stdin).catch(this.#onFailure);
      else if (message.type === 'stdin') input.resolve(Buffer.from(message.bytes, 'base64').toString());
      else throw new TtysnapError('OUT_OF_RANGE', `A handler's stdin() reads at most ${MOST_STDIN_BYTES / 1e6} MB.`);
    };
    readMessages(socket, LONGEST_MESSAGE, (message) => receive(message as FromStub), this.#onFailure);
  }

  async #answer(socket: Socket, { name, args, cwd, env }: Invocation, stdin: () => Promise<string>): Promise<void> {
    this.#calls.set(socket, name);
    const answer = await required(this.#handlers[name])({ args, cwd, env, stdin });
    socket.write(toLine(resultOf(answer, name)));
  }
}
