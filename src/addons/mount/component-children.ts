// The processes that a mounted component starts end with its terminal, as those of a spawned program do.
import type { ChildProcess } from 'node:child_process';
import { hangUpAll } from '../../process/cleanup/cleanup.js';
import { UnkeptProcesses } from '../../process/cleanup/unkept-processes.js';
import { Keeper } from '../../process/keeper/keeper.js';
import { findPerl } from '../../process/keeper/perl.js';
import { tagVariable } from '../../process/surroundings/environment.js';
import { required } from '../../support/collections.js';
import { uniqueName } from '../../support/names.js';
import { Patches } from '../../support/patches.js';
import { interceptSpawns, type Launch } from '../stubs/intercept-spawns.js';
import { currentOwner } from './origin.js';

export class ComponentChildren {
  readonly #tag: string = `_${uniqueName()}`;
  readonly #runOutside: (code: () => void) => void;
  /** The component's own children that are still running. */
  readonly #pids = new Set<number>();
  #hasHadChild: boolean = false;
  /** Started with the first child, if Perl is installed. */
  #keeper: Keeper | undefined;

  /** `runOutside` runs ttysnap's own code outside the component's context. */
  constructor(runOutside: (code: () => void) => void) {
    this.#runOutside = runOutside;
  }

  /** Tags a process, so that it and its children can be found even after they are orphaned. */
  mark(launch: Launch): Launch {
    if (!this.#hasHadChild) this.#runOutside(() => this.#startKeeper());
    this.#hasHadChild = true;
    return { ...launch, env: { ...launch.env, ...tagVariable(this.#tag) } };
  }

  add(child: ChildProcess): void {
    const { pid } = child;
    if (pid === undefined) return;
    this.#pids.add(pid);
    this.#runOutside(() => this.#keeper?.watch('process', pid));
    child.once('exit', () => {
      this.#pids.delete(pid);
      this.#runOutside(() => this.#keeper?.unwatch('process', pid));
    });
  }

  async end(): Promise<void> {
    if (!this.#hasHadChild) return;
    await hangUpAll(this.#keeper ?? new UnkeptProcesses(this.#tag, () => [...this.#pids]));
    this.#keeper?.quit();
  }

  #startKeeper(): void {
    const perl = findPerl();
    if (perl === undefined) return;
    this.#keeper = new Keeper(perl);
    this.#keeper.setUp(this.#tag);
  }
}

export function watchChildren(): Patches {
  const patches = new Patches(() => currentOwner() !== undefined);
  const children = (): ComponentChildren => required(currentOwner()).locals.children;
  interceptSpawns(
    patches,
    (launch) => children().mark(launch),
    (child) => children().add(child),
  );
  return patches;
}
