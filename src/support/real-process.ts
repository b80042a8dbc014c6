import { runInThisContext } from 'node:vm';

let own: NodeJS.Process | undefined;

/** Node's own process object. Under Jest, `process` is a copy, which Node's modules do not see. */
export function realProcess(): NodeJS.Process {
  own ??= runInThisContext('process') as NodeJS.Process;
  return own;
}
