import { isModifierName, type Key, parseKey, parseModifier } from '../emulator/input/key-names.js';
import { encodeKey, encodeModifierKey } from '../emulator/input/keys.js';
import type { Stroke } from '../session/waiting/input-queue.js';
import { invalid } from '../support/validate.js';

const notDown = (): Error => invalid('keyUp needs a key that is down. Call keyDown first. Nothing was sent.');

/** The keys of a terminal that are down. They change when a stroke is sent, so calls need not be awaited. */
export class HeldKeys {
  readonly #keys = new Set<string>();
  #modifiers: number = 0;

  /** Returns the bits of the modifier keys that are down. */
  readonly modifiers = (): number => this.#modifiers;

  down(name: Key): Stroke {
    if (isModifierName(name)) return this.#modifierDown(parseModifier(name));
    const { key, modifiers } = parseKey(name);
    return (modes, keyboard) => {
      const event = this.#keys.has(key) ? 'repeat' : 'press';
      this.#keys.add(key);
      return encodeKey({ key, modifiers: modifiers | this.#modifiers }, modes, keyboard, event);
    };
  }

  up(name: Key): Stroke {
    if (isModifierName(name)) return this.#modifierUp(parseModifier(name));
    const { key, modifiers } = parseKey(name);
    return (modes, keyboard) => {
      if (!this.#keys.delete(key)) throw notDown();
      return encodeKey({ key, modifiers: modifiers | this.#modifiers }, modes, keyboard, 'release');
    };
  }

  /** A modifier key does not repeat. */
  #modifierDown(bit: number): Stroke {
    return (modes) => {
      if (this.#modifiers & bit) return undefined;
      this.#modifiers |= bit;
      return encodeModifierKey(bit, this.#modifiers, modes);
    };
  }

  #modifierUp(bit: number): Stroke {
    return (modes) => {
      if (!(this.#modifiers & bit)) throw notDown();
      this.#modifiers &= ~bit;
      return encodeModifierKey(bit, this.#modifiers, modes);
    };
  }
}
