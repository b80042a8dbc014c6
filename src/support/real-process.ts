import { runInThisContext } from 'node:vm';

/** Node's own process object. Under Jest, `process` is a copy, which Node's modules do not see. */
export function realProcess(): NodeJS.Process {
  return runInThisContext('process') as NodeJS.Process;
}
