// Gives each mounted component a `process.exitCode` of its own. Node lets nobody redefine that property, so its value
// is swapped whenever code starts or stops running for a component.
import { createHook } from 'node:async_hooks';
import { currentOwner, type Owner } from './origin.js';

type ExitCode = NodeJS.Process['exitCode'];

export class ExitCodes {
  readonly #ofComponents = new WeakMap<Owner, ExitCode>();
  #ofRunner: ExitCode;
  /** The component whose code the process holds now, unless it holds the runner's. */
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

/** The status of a component that ends now. As for a process, only the lowest byte of a code counts. */
export function statusOfCode(code: ExitCode | null): { code: number; signal: null } {
  return { code: Number(code ?? process.exitCode ?? 0) & 0xff, signal: null };
}
