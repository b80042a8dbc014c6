import type { Socket } from 'node:net';
import { deferred } from '../../support/clock.js';
import { readMessages, toLine } from '../../support/ndjson.js';
import { addressOf } from '../../support/private-folder.js';
import { SocketServer } from '../../support/socket-server.js';
import type { Command, Notice } from './messages.js';

const LONGEST_NOTICE = 10_000;

type NoticeNamed<Name extends Notice['name']> = Extract<Notice, { name: Name }>;

/** The connection to a program's preload. It accepts one client, in a folder that only this user can enter. */
export class ControlChannel {
  readonly address: string;
  readonly #server = new SocketServer((socket) => this.#welcome(socket));
  readonly #unsent: Command[] = [];
  readonly #awaited = new Map<Notice['name'], (notice: Notice | undefined) => void>();
  #socket: Socket | undefined;
  #isClosed: boolean = false;

  constructor(path: string) {
    this.address = addressOf(path);
    this.#server.listen(path, () => this.close());
  }

  send(command: Command): void {
    if (this.#socket) this.#socket.write(toLine(command));
    else this.#unsent.push(command);
  }

  /** Resolves to the next notice with this name, or undefined once the program is gone. Allows one waiter per name. */
  next<Name extends Notice['name']>(name: Name): Promise<NoticeNamed<Name> | undefined> {
    const notice = deferred<Notice | undefined>();
    if (this.#isClosed) notice.resolve(undefined);
    else this.#awaited.set(name, notice.resolve);
    return notice.promise as Promise<NoticeNamed<Name> | undefined>;
  }

  close(): void {
    this.#isClosed = true;
    this.#server.close();
    for (const resolve of this.#awaited.values()) resolve(undefined);
  }

  #welcome(socket: Socket): void {
    if (this.#socket) return void socket.destroy();
    this.#socket = socket.on('close', () => this.close());
    this.#server.stopListening();
    const receive = (message: unknown): void => this.#awaited.get((message as Notice).name)?.(message as Notice);
    readMessages(socket, LONGEST_NOTICE, receive, () => this.close());
    for (const command of this.#unsent.splice(0)) this.send(command);
  }
}
