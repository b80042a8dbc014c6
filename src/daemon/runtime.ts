import { rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { publishWhileWatched } from '../dashboard/publisher.js';
import { after } from '../support/clock.js';
import { messageOf } from '../support/errors.js';
import { readMessages, toLine } from '../support/ndjson.js';
import { version } from '../support/package.js';
import { ensurePrivate } from '../support/private-folder.js';
import { invalid, isRecord, show } from '../support/validate.js';
import { onSpawn } from '../terminal/registry.js';
import { ACTIONS } from './actions.js';
import { attach, type AttachInput } from './attachment.js';
import { claimLostTabs } from './client.js';
import { listenAlone, type SocketLease } from './listen.js';
import { codeOf, findRuntimePaths, LONGEST_REQUEST, type Answer, type Request } from './protocol.js';
import { Tabs } from './tabs.js';

/** How long a runtime with no tabs waits for one, and how long any waits for a request. */
const IDLE_LIFE = 3000;
const REQUEST_PATIENCE = 30_000;
const LEASE_CHECK_MS = 2000;

/** Owns the tabs of one workspace, and serves its commands. */
class Runtime {
  readonly #paths = findRuntimePaths();
  readonly #tabs = new Tabs(this.#paths.tabList);
  readonly #sockets = new Set<Socket>();
  /** For the first command to hear. */
  readonly #news: string[] = [];
  #lease: SocketLease | undefined;
  #cancelExit: (() => void) | undefined;
  #stopped: Promise<void> | undefined;

  async start(): Promise<void> {
    if (!(await this.#listen())) return;
    this.#news.push(...[claimLostTabs(this.#paths) ?? []].flat());
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'])
      process.on(signal, () => void this.#stop().then(() => process.exit()));
    this.#exitIfIdle();
  }

  async #listen(): Promise<boolean> {
    const server = createServer((socket) => this.#welcome(socket));
    ensurePrivate(dirname(this.#paths.socket));
    this.#lease = await listenAlone(server, this.#paths.socket);
    if (this.#lease) after(LEASE_CHECK_MS, () => void this.#keepLease(server), 'background');
    else server.close();
    return this.#lease !== undefined;
  }

  /** A cleaner of temporary files may remove the socket. Tabs that no command can reach again are ended. */
  async #keepLease(server: Server): Promise<void> {
    if (this.#stopped) return;
    if (this.#lease!.isHeld()) return void after(LEASE_CHECK_MS, () => void this.#keepLease(server), 'background');
    server.close();
    if (!(await this.#listen().catch(() => false))) await this.#stop().then(() => process.exit());
  }

  #welcome(socket: Socket): void {
    socket.on('error', () => {});
    if (!this.#lease) return void socket.destroy();
    this.#cancelExit?.();
    this.#sockets.add(socket);
    socket.on('close', () => (this.#sockets.delete(socket), this.#exitIfIdle()));
    socket.setTimeout(REQUEST_PATIENCE, () => socket.destroy());
    let receive = (request: unknown): void => {
      socket.setTimeout(0);
      const early: AttachInput[] = [];
      receive = (message) => void (early.length < 100 ? early.push(message as AttachInput) : socket.destroy());
      void this.#answer(request, socket, (handler) => {
        receive = (message) => handler(message as AttachInput);
        early.forEach(handler);
      }).catch(() => socket.destroy());
    };
    const refuse = (error: unknown): void =>
      void socket.end(
        toLine({ error: { code: 'INVALID_OPTION', message: `Malformed request: ${messageOf(error)}` } }),
        () => socket.destroy(),
      );
    readMessages(socket, LONGEST_REQUEST, (message) => receive(message), refuse);
    socket.write(toLine({ version: version(), workspace: this.#paths.workspace }));
  }

  async #answer(
    message: unknown,
    socket: Socket,
    goOn: (handler: (message: AttachInput) => void) => void,
  ): Promise<void> {
    const warnings = this.#news.splice(0);
    const request = (isRecord(message) ? message : {}) as Request;
    let answer: Answer;
    const client = new AbortController();
    socket.on('close', () => client.abort());
    try {
      if (request.action === 'attach') {
        const { terminal } = await this.#tabs.get(request.tab);
        socket.write(toLine({ warnings }));
        return goOn(attach(terminal, socket));
      }
      if (request.action === 'stop') answer = { result: { closed: this.#tabs.list().map((tab) => tab.name) } };
      else if (Object.hasOwn(ACTIONS, request.action))
        answer = {
          result:
            (await ACTIONS[request.action]!(this.#tabs, request, (text) => warnings.push(text), client.signal)) ?? {},
        };
      else throw invalid(`There is no action ${show(request.action)}.`);
    } catch (error) {
      answer = { error: { code: codeOf(error), message: messageOf(error) } };
    }
    if (request.action === 'stop') await this.#stop().then(() => rmSync(this.#paths.tabList, { force: true }));
    socket.end(toLine({ ...answer, warnings }), () => request.action === 'stop' && process.exit());
    this.#exitIfIdle();
  }

  #exitIfIdle(): void {
    this.#cancelExit?.();
    if (this.#sockets.size === 0 && this.#tabs.isEmpty)
      this.#cancelExit = after(IDLE_LIFE, () => void this.#stop().then(() => process.exit()));
  }

  #stop(): Promise<void> {
    return (this.#stopped ??= this.#tabs.closeAll().then(() => {
      this.#lease?.leave();
      this.#lease = undefined;
    }));
  }
}

/** Runs this workspace's runtime, unless it has one. A line on stdout tells the command that started it to go on. */
export async function runRuntime(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  onSpawn('dashboard', publishWhileWatched);
  await new Runtime().start();
  process.stdout.write('ready\n');
}
