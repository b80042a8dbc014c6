type AnyFunction = (this: any, ...args: any[]) => any;

/** Replaces a method by one that has the same name, length and properties. `call` gets the original first. */
export function override(
  owner: object,
  name: string,
  call: (original: AnyFunction, args: any[], self: unknown) => unknown,
): void {
  const replacement = new Proxy(Reflect.get(owner, name) as AnyFunction, {
    apply: (original, self, args) => call(original.bind(self), args, self),
  });
  Reflect.set(owner, name, replacement);
}
