import { AsyncResource } from 'node:async_hooks';
import { existsSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { basename, join } from 'node:path';
import type { CommandAnswer, CommandHandlers, CommandResult, StubActivity } from '../../process/commands.js';
import { deferred, now } from '../../support/clock.js';
import { required } from '../../support/collections.js';
import { TtysnapError, unsupported } from '../../support/errors.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { platform } from '../../support/platform.js';
import { SocketServer } from '../../support/socket-server.js';
import { forShell, quote } from '../../support/text.js';
import { assertData, checkOptions, isRecord, rule, type Rules } from '../../support/validate.js';
import { putFirstOnPath } from './guard/redirect.js';
import type { StubbedCommands } from './guard/settings.js';
import { type FromStub, type Invocation, LONGEST_MESSAGE, MOST_STDIN_BYTES, type ToStub } from './messages.js';
import { writeStubs } from './stub-files.js';

const RESULT_RULES: Rules<CommandResult> = {
  stdout: assertData,
  stderr: assertData,
  code: rule('a whole number from 0 to 255', (value) => value === (Number(value) & 255)),
};

/** Validates what a handler returned, and converts it to a message for the stub. */
export function resultOf(answer: CommandAnswer, command: string): ToStub {
  const given = typeof answer === 'string' ? { stdout: answer } : (answer as CommandResult | undefined);
  const owner = `The result of the handler for ${quote(command)}`;
  rule('nothing, a string, or { stdout, stderr, code }', (value) => value === undefined || isRecord(value))(
    given,
    owner,
  );
  const { stdout = '', stderr = '', code = 0 } = checkOptions(given, RESULT_RULES, owner);
  const encode = (data: string | Uint8Array): string => Buffer.from(data).toString('base64');
  return { type: 'result', stdout: encode(stdout), stderr: encode(stderr), code };
}

/**
 * The script that bash reads after its profile. A script may change `PATH` later, so a trap repairs it before each
 * command. A bash function can be named like a path, and so replace the file at that path.
 */
function bashStartup(folder: string, names: readonly string[], env: Readonly<Record<string, string>>): string {
  const places = new Set([...(env.PATH ?? '').split(':'), '/usr/bin', '/bin', '/usr/local/bin']);
  const paths = [...places].flatMap((place) => names.map((name) => join(place, name)));
  const functions = paths
    .filter((path) => /^\/[\w./+-]+$/.test(path) && existsSync(path))
    .map((path) => `${path}() { ${forShell(join(folder, basename(path)))} "$@"; }`);
  const mendPath = `[[ \${PATH-} == ${forShell(folder)}:* ]] || ${putFirstOnPath(folder)}`;
  return [
    ...(env.BASH_ENV ? [`. ${forShell(env.BASH_ENV)}`] : []),
    mendPath,
    // The option carries the trap into functions and subshells. The redirection keeps it out of the trace of `set -x`.
    'set -o functrace',
    `trap ${forShell(`{ ${mendPath}; } 2>/dev/null`)} DEBUG`,
    `[[ -o posix ]] || eval ${forShell(functions.join('\n'))}`,
    '',
  ].join('\n');
}

/** The progress of one call to a stub. The command's name arrives with the call's first message. */
interface Progress {
  readonly name?: string;
  readonly isWithHandler: boolean;
}

/** Commands that come first on a program's `PATH`, and ask the test what to do. */
export class CommandStubs implements StubActivity {
  lastEventAt: number = -Infinity;
  readonly #folder: string;
  readonly #handlers: CommandHandlers;
  readonly #onFailure: (error: unknown) => void;
  /** Bound, so that a handler runs in the async context of the test that supplied it. */
  readonly #server = new SocketServer(AsyncResource.bind((socket: Socket) => this.#welcome(socket)));
  /** Each call under way. */
  readonly #calls = new Map<Socket, Progress>();

  /** `parent` is a folder that only this user can enter. */
  constructor(handlers: CommandHandlers, parent: string, onFailure: (error: unknown) => void) {
    if (platform().isWindows) {
      throw unsupported(
        'Windows cannot stub commands: a program that starts one without a shell would get the real one.',
      );
    }
    this.#handlers = handlers;
    this.#onFailure = onFailure;
    this.#folder = join(parent, 'bin');
    const address = join(parent, 'stubs');
    writeStubs(this.#folder, Object.keys(handlers), address);
    this.#server.listen(address, onFailure);
  }

  /** What the program waits for, as the end of the sentence "The program …". */
  get awaited(): string | undefined {
    const [call] = this.#calls.values();
    return call && `waits for the handler of ${call.name === undefined ? 'a command' : quote(call.name)}`;
  }

  get isInTransit(): boolean {
    return [...this.#calls.values()].some(({ isWithHandler }) => !isWithHandler);
  }

  get isHandling(): boolean {
    return [...this.#calls.values()].some(({ isWithHandler }) => isWithHandler);
  }

  /** What the guard needs to redirect a program with this environment to the stubs. */
  describeFor(env: Readonly<Record<string, string>>): StubbedCommands {
    const folder = this.#folder;
    const names = Object.keys(this.#handlers);
    const startupFile = `${folder}.bash`;
    writeFileSync(startupFile, bashStartup(folder, names, env));
    return { folder, names, bashVariables: { BASH_ENV: startupFile, PROMPT_COMMAND: `. ${forShell(startupFile)}` } };
  }

  close(): void {
    this.#server.close();
  }

  #welcome(socket: Socket): void {
    this.#note(socket, { isWithHandler: false });
    socket.on('close', () => this.#note(socket, undefined));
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
    this.#note(socket, { name, isWithHandler: true });
    const answer = await required(this.#handlers[name])({ args, cwd, env, stdin });
    this.#note(socket, { name, isWithHandler: false });
    socket.write(toLine(resultOf(answer, name)));
  }

  /** A program may end a call before its handler has answered. */
  #note(socket: Socket, progress: Progress | undefined): void {
    this.lastEventAt = now();
    if (progress && !socket.destroyed) this.#calls.set(socket, progress);
    else this.#calls.delete(socket);
  }
}
