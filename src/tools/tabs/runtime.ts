import { rmSync, writeFileSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import { dirname } from 'node:path';
import { onSpawn } from '../../session/registry.js';
import { after } from '../../support/clock.js';
import { codeOf } from '../../support/command-error.js';
import { messageOf } from '../../support/errors.js';
import { toLine } from '../../support/ndjson.js';
import { version } from '../../support/package.js';
import { ensurePrivate } from '../../support/private-folder.js';
import { SocketServer } from '../../support/socket-server.js';
import { attach } from '../attach/attachment.js';
import { Client } from '../attach/served-client.js';
import { publishWhileWatched } from '../dashboard/live/publisher.js';
import { runAction } from './actions.js';
import { claimLostTabs } from './client.js';
import { listenAlone, type SocketLease } from './listen.js';
import type { AnyRequest } from './messages.js';
import { findRuntimePaths } from './protocol.js';
import { Tabs } from './tabs.js';

/** How long a runtime with no tabs waits for one before it exits. */
const IDLE_LIFETIME_MS = 3000;
const LEASE_CHECK_MS = 2000;

/** Owns the tabs of one workspace, and serves its commands. */
class Runtime {
  readonly #paths = findRuntimePaths();
  readonly #tabs = new Tabs((names) => this.#writeTabList(names));
  #clientCount: number = 0;
  /** Warnings to send to the first command. */
  readonly #news: string[] = [];
  #lease: SocketLease | undefined;
  #cancelExit: (() => void) | undefined;
  #stopped: Promise<void> | undefined;

  async start(): Promise<void> {
    if (!(await this.#listen())) return;
    const lostTabs = claimLostTabs(this.#paths);
    if (lostTabs) this.#news.push(lostTabs);
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void this.#exit());
    this.#exitIfIdle();
  }

  async #listen(): Promise<boolean> {
    const { server } = new SocketServer((socket) => this.#welcome(socket));
    ensurePrivate(dirname(this.#paths.socket));
    this.#lease = await listenAlone(server, this.#paths.socket);
    if (this.#lease) after(LEASE_CHECK_MS, () => void this.#keepLease(server), 'background');
    else server.close();
    return this.#lease !== undefined;
  }

  /** A temp-file cleaner may remove the socket. If the runtime cannot listen again, it ends its unreachable tabs. */
  async #keepLease(server: Server): Promise<void> {
    if (this.#stopped) return;
    if (this.#lease?.isHeld()) return void after(LEASE_CHECK_MS, () => void this.#keepLease(server), 'background');
    server.close();
    if (!(await this.#listen().catch(() => false))) await this.#exit();
  }

  #welcome(socket: Socket): void {
    if (!this.#lease) return void socket.destroy();
    this.#cancelExit?.();
    this.#clientCount++;
    socket.on('close', () => {
      this.#clientCount--;
      this.#exitIfIdle();
    });
    socket.write(toLine({ version: version(), workspace: this.#paths.workspace }));
    const client = new Client(socket, (request) => {
      this.#serve(request as AnyRequest, client).catch(() => socket.destroy());
    });
  }

  async #serve(request: AnyRequest, client: Client): Promise<void> {
    const warnings = this.#news.splice(0);
    const context = { tabs: this.#tabs, warn: (text: string) => warnings.push(text), signal: client.signal };
    try {
      if (request.action === 'attach') {
        const { terminal, journal } = await this.#tabs.get(request.tab);
        client.socket.write(toLine({ warnings }));
        const resize = (cols: number, rows: number): void => {
          if (cols !== terminal.cols || rows !== terminal.rows) journal.noteUnknownStep();
          terminal.resize(cols, rows).catch(() => {});
        };
        const forward = attach(terminal.session, client.socket, resize);
        client.forwardInput((message) => {
          if (message.input) journal.noteUnknownStep();
          forward(message);
        });
      } else if (request.action === 'stop') {
        const result = await runAction(request, context);
        await this.#stop();
        rmSync(this.#paths.tabList, { force: true });
        client.finish({ result, warnings }, () => process.exit());
      } else {
        client.answer({ result: await runAction(request, context), warnings });
      }
    } catch (error) {
      client.finish({ error: { code: codeOf(error), message: messageOf(error) }, warnings });
    }
    this.#exitIfIdle();
  }

  #writeTabList(names: readonly string[]): void {
    if (names.length > 0) writeFileSync(this.#paths.tabList, names.join(', '));
    else rmSync(this.#paths.tabList, { force: true });
  }

  #exitIfIdle(): void {
    this.#cancelExit?.();
    if (this.#clientCount === 0 && this.#tabs.isEmpty) {
      this.#cancelExit = after(IDLE_LIFETIME_MS, () => void this.#exit());
    }
  }

  #stop(): Promise<void> {
    this.#stopped ??= this.#tabs.closeAll().then(() => {
      this.#lease?.leave();
      this.#lease = undefined;
    });
    return this.#stopped;
  }

  async #exit(): Promise<void> {
    await this.#stop();
    process.exit();
  }
}

/** Runs this workspace's runtime, unless one is running. A line on stdout tells the parent command to continue. */
export async function runRuntime(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  onSpawn('dashboard', publishWhileWatched);
  await new Runtime().start();
  process.stdout.write('ready\n');
}
