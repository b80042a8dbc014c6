import { wantsColor } from '../../support/color.js';
import type { Warn } from '../../support/problem.js';
import { ask, type Connection, connectToRuntime } from '../tabs/client.js';
import type { ActionName, ActionRequest, ActionResult } from '../tabs/messages.js';
import { output } from './output.js';
import type { Caller } from './tab-command.js';

/** The command line as a caller. It reaches the runtime of this folder, over one connection for all its commands. */
export class RuntimeCaller implements Caller {
  readonly warn: Warn = output.warn;
  readonly wantsColor: boolean = wantsColor();
  readonly takesImages: boolean = false;
  #connection: Connection | undefined;

  async send<Name extends ActionName>(request: ActionRequest<Name>): Promise<ActionResult<Name> | undefined> {
    if (!this.#connection?.socket.writable) this.#connection = await connectToRuntime(request.action, this.warn);
    const result = this.#connection && (await ask(this.#connection, request, this.warn));
    if (request.action === 'stop') this.disconnect();
    return result;
  }

  disconnect(): void {
    this.#connection?.socket.destroy();
  }
}
