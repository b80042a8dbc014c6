// Plays the plan, and shrinks and confirms what it finds.
import type { Size } from '../../session/session.js';
import { TtysnapError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import type { Terminal } from '../../terminal/terminal.js';
import type { Finding } from './finding.js';
import { DEFAULT_STEPS, type ExploreOptions, type Run, type Start } from './options.js';
import { planRuns } from './plan.js';
import { OutOfTime, type Played, Player, type Purpose } from './player.js';
import { describeSuspicion } from './report.js';
import { shrink } from './shrink.js';

/** What `explore` has tried. */
export interface Coverage {
  /** How many actions the program received. */
  readonly steps: number;
  /** How many times the program was started for those actions. */
  readonly runs: number;
  /** How many different screens the program showed. */
  readonly screens: number;
}

export interface Report {
  readonly finding: Finding;
  /** Whether a fresh start reproduced the finding. An exit is reported even if not. */
  readonly isConfirmed: boolean;
}

export type ProgressListener = (purpose: Purpose, coverage: Coverage) => void;

export class Search {
  readonly #options: ExploreOptions;
  readonly #player: Player;
  readonly #onProgress: ProgressListener | undefined;
  readonly #screens = new Set<string>();
  #steps: number = 0;
  #runs: number = 0;
  /** The shortest finding that is not yet confirmed. */
  #suspicion: Finding | undefined;

  constructor(start: Start, options: ExploreOptions, onProgress?: ProgressListener) {
    this.#options = options;
    this.#player = new Player(start, options);
    this.#onProgress = onProgress;
  }

  get coverage(): Coverage {
    return { steps: this.#steps, runs: this.#runs, screens: this.#screens.size };
  }

  /** The size that the program usually has. */
  get home(): Size {
    return this.#player.home;
  }

  /** Returns the first bug, if there is one. */
  async run(): Promise<Report | undefined> {
    const { replay } = this.#options;
    try {
      return await (replay ? this.#replay(replay) : this.#playPlan());
    } catch (error) {
      throw error instanceof OutOfTime ? this.#cutShortError() : error;
    }
  }

  async #replay(run: Run): Promise<Report | undefined> {
    const { finding } = this.#count(await this.#play(run, 'confirm'));
    return finding && { finding, isConfirmed: true };
  }

  async #playPlan(): Promise<Report | undefined> {
    let opened: Terminal | undefined = await this.#player.open();
    try {
      for (const run of planRuns(this.#options, this.home)) {
        const report = await this.#playWhole(run, run.size ? undefined : opened);
        if (report) return report;
        if (!run.size) opened = undefined;
      }
      return undefined;
    } finally {
      await opened?.session.close();
    }
  }

  /** If a run ends early without a bug, the rest of its actions are played on a fresh start. */
  async #playWhole(run: Run, opened: Terminal | undefined): Promise<Report | undefined> {
    const { finding, steps } = this.#count(await this.#play(run, 'search', opened));
    const report = finding && (await this.#verify(finding));
    if (report || steps === run.actions.length) return report;
    const rest = { actions: run.actions.slice(steps) };
    return steps > 0 ? this.#playWhole(rest, undefined) : this.#replay(rest);
  }

  async #verify(found: Finding): Promise<Report | undefined> {
    this.#suspicion = found;
    const playActions = async (actions: Run['actions']): Promise<Finding | undefined> =>
      (await this.#play({ actions }, 'shrink')).finding;
    for await (const shorter of shrink(found, playActions)) this.#suspicion = shorter;
    const shortest = this.#suspicion;
    for (const { run } of new Set([shortest, found])) {
      const { finding } = await this.#play(run, 'confirm');
      if (finding) return { finding, isConfirmed: true };
    }
    this.#suspicion = undefined;
    // An exit is reported even unconfirmed, since waiting longer could not have undone it.
    return shortest.check === 'exit' ? { finding: shortest, isConfirmed: false } : undefined;
  }

  #play(run: Run, purpose: Purpose, opened?: Terminal): Promise<Played> {
    this.#onProgress?.(purpose, this.coverage);
    return this.#player.play(run, purpose, opened);
  }

  #count(played: Played): Played {
    this.#runs++;
    this.#steps += played.steps;
    for (const screen of played.screens) this.#screens.add(screen);
    return played;
  }

  #cutShortError(): TtysnapError {
    const { steps = DEFAULT_STEPS, replay } = this.#options;
    const planned = count(replay?.actions.length ?? steps, 'step');
    const lines = [
      `The test's timeout has cut explore short, after ${this.#steps} of ${planned}. Raise it, or lower steps.`,
      ...(this.#suspicion ? ['', ...describeSuspicion(this.#suspicion)] : []),
    ];
    return new TtysnapError('WAIT_TIMEOUT', lines.join('\n'));
  }
}
