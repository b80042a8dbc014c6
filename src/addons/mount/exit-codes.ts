// Gives each mounted component its own `process.exitCode`. Node does not allow redefining that property, so its value
// is swapped whenever code starts or stops running for a component.
import { createHook } from 'node:async_hooks';
import { currentOwner, type Owner } from './origin.js';

type ExitCode = NodeJS.Process['exitCode'];

export class ExitCodes {
  readonly #ofComponents = new WeakMap<Owner, ExitCode>();
  #ofRunner: ExitCode;
  /** The component whose exit code is in `process.exitCode`, or undefined if the runner's is. */
  #holder: Owner | undefined;
  readonly #outerHolders: (Owner | undefined)[] = [];
  readonly #hook = createHook({
    before: () => {
      this.#outerHolders.push(this.#holder);
      this.#handTo(currentOwner());
    },
    after: () => this.#handTo(this.#outerHolders.pop()),
  });

  constructor() {
    this.#hook.enable();
  }

  restore(): void {
    this.#hook.disable();
    this.#handTo(undefined);
  }

  #handTo(owner: Owner | undefined): void {
    if (owner === this.#holder) return;
    if (this.#holder) this.#ofComponents.set(this.#holder, process.exitCode);
    else this.#ofRunner = process.exitCode;
    this.#holder = owner;
    process.exitCode = owner ? this.#ofComponents.get(owner) : this.#ofRunner;
  }
}

/** The exit status of a component that ends with `code`. As for a process, only the lowest byte counts. */
export function statusOfCode(code: ExitCode | null): { code: number; signal: null } {
  return { code: Number(code ?? process.exitCode ?? 0) & 0xff, signal: null };
}
