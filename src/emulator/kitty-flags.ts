const DEEPEST_STACK = 16;
const KNOWN_FLAGS = 0b11111;

/** One screen's stack of flags for the kitty keyboard protocol. */
export class KittyFlags {
  readonly #stack: number[] = [0];

  get current(): number {
    return this.#stack.at(-1) ?? 0;
  }

  push(flags: number): void {
    this.#stack.push(flags & KNOWN_FLAGS);
    if (this.#stack.length > DEEPEST_STACK) this.#stack.shift();
  }

  pop(entries: number): void {
    this.#stack.splice(-entries);
    if (this.#stack.length === 0) this.#stack.push(0);
  }

  /** `mode` is 2 to add the flags and 3 to remove them. Any other replaces the current ones. */
  change(flags: number, mode: number | undefined): void {
    const before = this.#stack.pop() ?? 0;
    if (mode === 2) this.push(before | flags);
    else if (mode === 3) this.push(before & ~flags);
    else this.push(flags);
  }
}
