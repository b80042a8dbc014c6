import { SharedHome } from '../../src/process/surroundings/home.js';
import { getOrCreate, itemAt } from '../../src/support/collections.js';

/** The suites around a test or a hook, as its runner knows them. The innermost is first, and the file is last. */
export type Suites = readonly unknown[];

/** The temporary homes that hooks such as `beforeAll` created in one file. A hook's whole suite shares its home. */
export class SuiteHomes {
  readonly #homes = new Map<unknown, SharedHome>();

  find(suites: Suites): SharedHome | undefined {
    return suites.map((suite) => this.#homes.get(suite)).find((home) => home?.isMade);
  }

  forHookOf(suites: Suites): SharedHome {
    return this.find(suites) ?? getOrCreate(this.#homes, itemAt(suites, 0), () => new SharedHome());
  }

  end(): void {
    for (const home of this.#homes.values()) home.noteOwnerEnded();
  }
}
