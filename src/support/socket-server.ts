import { rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { addressOf } from './private-folder.js';

/** A server on a Unix socket, or on Windows a named pipe. A connection that fails simply closes. */
export class SocketServer {
  readonly server: Server;
  /** The connections that are open. */
  readonly sockets = new Set<Socket>();
  #isInBackground: boolean = false;
  #removeFile: (() => void) | undefined;

  constructor(welcome: (socket: Socket) => void) {
    this.server = createServer((socket) => {
      this.sockets.add(socket);
      socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
      if (this.#isInBackground) socket.unref();
      welcome(socket);
    });
  }

  /** Binds immediately and in this process, even in a cluster worker. */
  listen(path: string, onError: (error: Error) => void = () => {}): this {
    this.server.on('error', onError).listen({ path: addressOf(path), exclusive: true });
    return this;
  }

  /** Keeps the server from holding the process open. On exit, removes `path`, the file by which clients find it. */
  runInBackground(path: string): this {
    this.#isInBackground = true;
    this.server.unref();
    this.#removeFile = () => rmSync(path, { force: true });
    process.once('exit', this.#removeFile);
    return this;
  }

  /** Stops accepting connections. Open connections stay open. */
  stopListening(): void {
    this.server.close();
    if (!this.#removeFile) return;
    process.off('exit', this.#removeFile);
    this.#removeFile();
  }

  close(): void {
    this.stopListening();
    for (const socket of this.sockets) socket.destroy();
  }
}
