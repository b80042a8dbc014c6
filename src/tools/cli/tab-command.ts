// A command that drives tabs is declared once, for the command line, for `batch` and for the MCP server.
import type { Command } from 'commander';
import type { Warn } from '../../support/problem.js';
import type { ActionName, ActionRequest, ActionResult, OnTab } from '../tabs/messages.js';
import { unknownTab } from '../tabs/protocol.js';

/** What a command has to say. */
export interface Reply {
  /** The result for `--json`. */
  readonly data: object;
  readonly text?: string | undefined;
  /** More for a reader, which a script that takes the text must not get. */
  readonly aside?: string | undefined;
  readonly png?: Buffer | undefined;
  readonly exitCode?: number | undefined;
}

/** Whoever runs a command, with their way to the tabs. */
export interface Caller {
  /** Returns undefined if there is no runtime, and the action does not start one. */
  send<Name extends ActionName>(request: ActionRequest<Name>): Promise<ActionResult<Name> | undefined>;
  readonly warn: Warn;
  /** Whether a message has colours, unless a flag decides that. */
  readonly wantsColor: boolean;
  /** Whether a reply may hold a picture. */
  readonly takesImages: boolean;
}

/** `Input` has the command's arguments and flags, by their names. */
export interface TabCommand<Input extends object = object> {
  readonly name: string;
  readonly about: string;
  /** Whether it may change the screen, and so takes `--snapshot`. */
  readonly offersSnapshot?: true;
  /** Adds its arguments, its flags and its examples. */
  declare(command: Command): void;
  run(input: Input, caller: Caller): Promise<Reply>;
}

export const withTab = (command: Command): Command => command.argument('<tab>', 'the name of the tab');

export async function sendToTab<Name extends ActionName>(
  caller: Caller,
  request: ActionRequest<Name> & OnTab,
): Promise<ActionResult<Name>> {
  const result = await caller.send<Name>(request);
  if (result === undefined) throw unknownTab(request.tab, []);
  return result;
}

/** For a command that prints nothing, unless it is asked for JSON. */
export async function runOnTab<Name extends ActionName>(
  caller: Caller,
  request: ActionRequest<Name> & OnTab,
): Promise<Reply> {
  return { data: (await sendToTab<Name>(caller, request)) as object };
}
