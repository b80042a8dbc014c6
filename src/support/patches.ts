import { syncBuiltinESMExports } from 'node:module';

type AnyFunction = (this: any, ...args: any[]) => any;

/**
 * Patches to built-in objects, which can be undone. An overridden method applies only while `isActive` returns true.
 */
export class Patches {
  readonly isActive: () => boolean;
  readonly #undoSteps: (() => void)[] = [];
  /** Whether a patch may be of something that one of Node's modules exports. Updating those is slow. */
  #mayBeExported: boolean = false;

  constructor(isActive: () => boolean = () => true) {
    this.isActive = isActive;
  }

  /** Wraps a method, keeping its name, length and properties. `call` gets the original as its first argument. */
  override(owner: object, name: string, call: (original: AnyFunction, args: any[], self: unknown) => unknown): void {
    const value = new Proxy(Reflect.get(owner, name) as AnyFunction, {
      apply: (original, self, args) =>
        this.isActive() ? call(original.bind(self), args, self) : Reflect.apply(original, self, args),
    });
    this.define(owner, name, { value, writable: true });
  }

  /** Replaces a property. If other code replaces it again later, as a mock does, `undo` leaves that value in place. */
  define(owner: object, name: string, descriptor: PropertyDescriptor): void {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    this.#mayBeExported ||= owner !== globalThis && owner !== globalThis.performance;
    Object.defineProperty(owner, name, { ...descriptor, configurable: true });
    this.onUndo(() => {
      const now = Object.getOwnPropertyDescriptor(owner, name);
      if (now?.value !== descriptor.value || now?.get !== descriptor.get) return;
      if (before) Object.defineProperty(owner, name, before);
      else Reflect.deleteProperty(owner, name);
    });
  }

  /** Sets an environment variable. `undefined` unsets it. */
  setVariable(env: NodeJS.ProcessEnv, name: string, value: string | undefined): void {
    function assign(next: string | undefined): void {
      if (next === undefined) delete env[name];
      else env[name] = next;
    }
    const before = env[name];
    this.onUndo(() => assign(before));
    assign(value);
  }

  onUndo(step: () => void): void {
    this.#undoSteps.push(step);
  }

  undo(): void {
    for (const step of this.#undoSteps.splice(0).reverse()) step();
    if (this.#mayBeExported) syncBuiltinESMExports();
  }
}
