// The processes that a mounted component starts end with its terminal, as those of a spawned program do.
import type { ChildProcess } from 'node:child_process';
import { platform } from '../../support/platform.js';
import { required } from '../../support/required.js';
import { uniqueName } from '../../support/unique.js';
import { LinuxProcessTree } from '../linux/linux-process-tree.js';
import { endProcessTree } from '../processes/cleanup.js';
import { tagVariable } from '../processes/environment.js';
import { interceptSpawns, type Launch } from '../processes/intercept-spawns.js';
import { PortableProcessTree } from '../processes/portable-process-tree.js';
import type { ProcessTree } from '../processes/process-tree.js';
import { startWatchdog, unwatch, watch } from '../processes/watchdog.js';
import { Patches } from '../virtual/patches.js';
import { currentOwner } from './origin.js';

const isRunning = ({ exitCode, signalCode }: ChildProcess): boolean => exitCode === null && signalCode === null;

export class ComponentChildren {
  readonly #tag: string = `_${uniqueName()}`;
  readonly #runOutside: (code: () => void) => void;
  #children: ChildProcess[] = [];
  /** It is there from the first child on. */
  #tree: ProcessTree | undefined;

  /** `runOutside` runs code that is ours, and not the component's. */
  constructor(runOutside: (code: () => void) => void) {
    this.#runOutside = runOutside;
  }

  /** Marks a process, so that it and its own children are found even once they are orphans. */
  mark(launch: Launch): Launch {
    if (!this.#tree) this.#runOutside(() => this.#beginWatching());
    return { ...launch, env: { ...launch.env, ...tagVariable(this.#tag) } };
  }

  add(child: ChildProcess): void {
    this.#children = [...this.#children.filter(isRunning), child];
  }

  async end(): Promise<void> {
    const tree = this.#tree;
    if (!tree) return;
    const ownChildren = (): number[] => this.#children.filter(isRunning).flatMap(({ pid }) => pid ?? []);
    await endProcessTree(
      { members: () => [...new Set([...tree.members(), ...ownChildren()])] },
      Promise.resolve(),
      'SIGHUP',
    );
    unwatch(this.#tag);
  }

  #beginWatching(): void {
    this.#tree = platform().isLinux ? new LinuxProcessTree(this.#tag) : new PortableProcessTree(this.#tag);
    startWatchdog();
    watch({ tag: this.#tag });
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
