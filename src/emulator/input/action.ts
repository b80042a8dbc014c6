import { literal } from '../../support/literal.js';
import type { Key } from './key-names.js';
import type { MouseOptions, Position, WheelOptions } from './mouse.js';

interface Call<Name extends string, Args extends readonly unknown[]> {
  readonly call: Name;
  readonly args: Args;
}

export type MouseAction =
  | Call<`mouse.${'click' | 'down' | 'up' | 'move'}`, readonly [MouseOptions]>
  | Call<'mouse.drag', readonly [from: MouseOptions, to: Position]>
  | Call<'mouse.wheel', readonly [WheelOptions]>;

/** A user action on a terminal, as plain data that describes the call a test would make. */
export type Action =
  | Call<'press', readonly Key[]>
  | Call<'type' | 'paste', readonly [text: string]>
  | Call<'resize', readonly [cols: number, rows: number]>
  | MouseAction;

export const isMouseAction = (action: Action): action is MouseAction => action.call.startsWith('mouse.');

/** The statement that performs an action on `term`. */
export function printAction({ call, args }: Action): string {
  return `await term.${call}(${args.map(literal).join(', ')});`;
}

/** Merges two consecutive actions into one, if possible. */
export function joinActions(first: Action, second: Action): Action | undefined {
  if (first.call === 'type' && second.call === 'type') return { call: 'type', args: [first.args[0] + second.args[0]] };
  if (first.call === 'press' && second.call === 'press') {
    return { call: 'press', args: [...first.args, ...second.args] };
  }
  const isClick =
    first.call === 'mouse.down' && second.call === 'mouse.up' && literal(first.args) === literal(second.args);
  return isClick ? { call: 'mouse.click', args: first.args } : undefined;
}
