import { MOST_LINKS } from '../virtual-terminal.js';
import type { Core } from './internals.js';

const MOST_LINK_CHARACTERS = 4096;

/** The targets of the latest links. xterm's own store keeps an entry for every repaint of a link, without bound. */
export class LinkStore {
  readonly #targets = new Map<number, string>();
  readonly #ids = new Map<string, number>();
  #lastId: number = 0;

  constructor({ _oscLinkService: service }: Core) {
    service.addLineToLink = () => {};
    service.registerLink = ({ uri }) => this.#idOf(uri.slice(0, MOST_LINK_CHARACTERS));
  }

  get hasForgotten(): boolean {
    return this.#lastId > MOST_LINKS;
  }

  /** `''` once the link is too old to be remembered. */
  targetOf(id: number): string {
    return this.#targets.get(id) ?? '';
  }

  #idOf(target: string): number {
    const knownId = this.#ids.get(target);
    if (knownId !== undefined) return knownId;
    this.#lastId++;
    this.#ids.set(target, this.#lastId);
    this.#targets.set(this.#lastId, target);
    const expiredId = this.#lastId - MOST_LINKS;
    this.#ids.delete(this.targetOf(expiredId));
    this.#targets.delete(expiredId);
    return this.#lastId;
  }
}
