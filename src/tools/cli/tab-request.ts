import type { Command } from 'commander';
import type { Action } from '../../emulator/input/action.js';
import { ask, connectToRuntime, opensTab } from '../tabs/client.js';
import type { ActionName, ActionRequest, ActionResult } from '../tabs/messages.js';
import { unknownTab } from '../tabs/protocol.js';
import { output } from './output.js';

/** Declares a command that drives a tab. */
export type AddTabCommand = (usage: string, about: string) => Command;

/** Returns undefined if no runtime is running and the action does not start one. */
export async function sendIfRunning<Name extends ActionName>(
  request: ActionRequest<Name>,
): Promise<ActionResult<Name> | undefined> {
  const connection = await connectToRuntime(request.action, output.warn);
  if (!connection) return undefined;
  try {
    return await ask(connection, opensTab(request.action) ? { ...request, env: process.env } : request, output.warn);
  } finally {
    connection.socket.destroy();
  }
}

export async function sendToTab<Name extends ActionName>(
  request: ActionRequest<Name> & { tab: string },
): Promise<ActionResult<Name>> {
  const result = await sendIfRunning<Name>(request);
  if (result === undefined) throw unknownTab(request.tab, []);
  return result;
}

/** For a command that prints nothing, unless it is asked for JSON. */
export async function runOnTab<Name extends ActionName>(request: ActionRequest<Name> & { tab: string }): Promise<void> {
  output.result((await sendToTab<Name>(request)) ?? {});
}

export function performOnTab(tab: string, input: Action): Promise<void> {
  return runOnTab({ action: 'perform', tab, input });
}
