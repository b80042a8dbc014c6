// Code that runs for a mounted component gets that terminal as `process.stdin`, `stdout`, `stderr` and `console`.
import { Console } from 'node:console';
import { syncBuiltinESMExports } from 'node:module';
import { required } from '../../support/collections.js';
import { Patches } from '../../support/patches.js';
import { currentOwner } from './origin.js';

const STREAM_NAMES = ['stdin', 'stdout', 'stderr'] as const;
export type StreamName = (typeof STREAM_NAMES)[number];

const CONSOLE_METHODS = Object.keys(Console.prototype);

export const isMock = (value: unknown): boolean => typeof value === 'function' && 'mock' in value;

/** A proxy that forwards each operation to the object that `choose` returns at that moment. */
export function forwarding(choose: () => object): object {
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(choose(), key) as unknown,
      set: (_, key, value) => Reflect.set(choose(), key, value),
      has: (_, key) => Reflect.has(choose(), key),
      ownKeys: () => Reflect.ownKeys(choose()),
      getPrototypeOf: () => Reflect.getPrototypeOf(choose()),
      deleteProperty: (_, key) => Reflect.deleteProperty(choose(), key),
      defineProperty: (_, key, descriptor) => Reflect.defineProperty(choose(), key, descriptor),
      getOwnPropertyDescriptor(_, key) {
        const descriptor = Reflect.getOwnPropertyDescriptor(choose(), key);
        // A proxy may report a property as non-configurable only if it is so on the proxy's own target.
        return descriptor && { ...descriptor, configurable: true };
      },
    },
  );
}

/** Libraries save a stream when they are imported, so even outside a mount the real stream is chosen on each use. */
function redirectStream(patches: Patches, name: StreamName): void {
  const { get, value } = Object.getOwnPropertyDescriptor(process, name) as { get?: () => object; value?: object };
  const ofRunner = (): object => value ?? required(get).call(process);
  const chosenAtEachUse = forwarding(() => currentOwner()?.locals.streams[name] ?? ofRunner());
  patches.define(process, name, { get: () => currentOwner()?.locals.streams[name] ?? chosenAtEachUse });
}

function redirectConsole(patches: Patches): void {
  const ofRunner = console;
  for (const name of CONSOLE_METHODS.filter((each) => each in ofRunner && !isMock(Reflect.get(ofRunner, each)))) {
    patches.override(ofRunner, name, (_, args) => {
      const own = required(currentOwner()).locals.console;
      return Reflect.apply(Reflect.get(own, name) as () => void, own, args);
    });
  }
  const value = new Proxy(ofRunner, {
    get(target, key) {
      const found: unknown = Reflect.get(target, key) ?? (key === 'Console' ? Console : undefined);
      // A test that has mocked a method wants to see the call.
      return isMock(found) ? found : (currentOwner()?.locals.consolePatches.get(key) ?? found);
    },
    // React silences the console this way while it finds out which component threw, and then restores it.
    defineProperty(target, key, descriptor) {
      const own = 'value' in descriptor ? currentOwner()?.locals.consolePatches : undefined;
      own?.set(key, descriptor.value);
      return own !== undefined || Reflect.defineProperty(target, key, descriptor);
    },
    set(target, key, method) {
      const own = currentOwner()?.locals.consolePatches;
      own?.set(key, method);
      // Ink saves the methods that it replaces in one shared table, so the second app to exit restores `undefined`.
      return own !== undefined || method === undefined || Reflect.set(target, key, method);
    },
  });
  patches.define(globalThis, 'console', { value, writable: true });
}

export function redirectOutput(): Patches {
  const patches = new Patches(() => currentOwner() !== undefined);
  for (const name of STREAM_NAMES) redirectStream(patches, name);
  redirectConsole(patches);
  syncBuiltinESMExports();
  return patches;
}
