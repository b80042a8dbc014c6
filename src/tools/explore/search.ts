// Plays the plan, learns what the program refuses, and collects its bugs.
import { isMouseAction } from '../../emulator/input/action.js';
import type { Size } from '../../session/session.js';
import { TtysnapError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { invalid } from '../../support/validate.js';
import type { Terminal } from '../../terminal/terminal.js';
import { findBoundary } from './boundary.js';
import { BugLog, type Report } from './bug-log.js';
import { Detours } from './detours.js';
import type { Finding } from './finding.js';
import {
  atLeast,
  DEFAULT_STEPS,
  type ExploreOptions,
  isSameSize,
  minSizeOf,
  type Run,
  sizesIn,
  type Start,
} from './options.js';
import { OutOfTime, type Purpose } from './patience.js';
import { Pauses } from './pauses.js';
import type { Guide, Played } from './performance.js';
import { planRuns, runsAround } from './plan.js';
import { Player } from './player.js';
import { callOf, describeSuspicion } from './report.js';
import { verify } from './verify.js';

/** What `explore` has tried, and what it has learnt. */
export interface Coverage {
  /** How many actions the program received. */
  readonly steps: number;
  /** How many times the program was started for those actions. */
  readonly runs: number;
  /** How many different screens the program showed. */
  readonly screens: number;
  /** The smallest window that the program accepts, if it has refused a smaller one. */
  readonly minSize?: Size;
  /** The inputs that have ended the program cleanly, as calls such as `press('Escape')`. */
  readonly waysToQuit?: readonly string[];
}

export type ProgressListener = (purpose: Purpose, coverage: Coverage) => void;

const MOST_BUGS = 10;
/** Once a bug of small windows has come this often, the search stays above them. */
const MOST_SIGHTINGS = 3;

export class Search {
  /** Why the search has stopped before its last step, if it has. */
  cutShortBy: string | undefined;
  readonly #options: ExploreOptions;
  readonly #bugs = new BugLog();
  readonly #guide: Guide;
  readonly #player: Player;
  readonly #onProgress: ProgressListener | undefined;
  readonly #screens = new Set<string>();
  readonly #waysToQuit = new Set<string>();
  #steps: number = 0;
  #runs: number = 0;
  #hasUsedMouse: boolean = false;
  #acceptedSize: Size | undefined;
  /** The shortest finding that is not yet confirmed. */
  #suspicion: Finding | undefined;

  constructor(start: Start, options: ExploreOptions, onProgress?: ProgressListener) {
    this.#options = options;
    this.#guide = {
      detours: new Detours(minSizeOf(options)),
      pauses: new Pauses(),
      answersResize: options.replay !== undefined,
      isKnown: (fault, lastAction) => this.#bugs.has(fault, lastAction),
    };
    this.#player = new Player(start, options, this.#guide);
    this.#onProgress = onProgress;
  }

  get coverage(): Coverage {
    return {
      steps: this.#steps,
      runs: this.#runs,
      screens: this.#screens.size,
      ...(this.#acceptedSize && { minSize: this.#acceptedSize }),
      ...(this.#waysToQuit.size > 0 && { waysToQuit: [...this.#waysToQuit] }),
    };
  }

  /** Returns each distinct bug. */
  async run(): Promise<readonly Report[]> {
    const { replay } = this.#options;
    try {
      if (replay) return await this.#replay(replay);
      await this.#playPlan();
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      this.cutShortBy = this.#describeCut();
      if (this.#bugs.reports.length === 0) throw new TtysnapError('WAIT_TIMEOUT', this.cutShortBy);
    }
    return this.#bugs.reports;
  }

  get #limits(): { home: Size; least: Size } {
    return { home: this.#player.home, least: minSizeOf(this.#options) };
  }

  /** A program that fails before its first action cannot be explored any further. */
  get #isDone(): boolean {
    const isHopeless = ({ finding: { run, isAtQuit } }: Report): boolean =>
      run.actions.length === 0 && !run.size && !run.last && !isAtQuit;
    return this.#bugs.reports.length >= MOST_BUGS || this.#bugs.reports.some(isHopeless);
  }

  async #replay(run: Run): Promise<Report[]> {
    const { finding } = this.#count(await this.#play(run, 'confirm'));
    return finding ? [{ finding, isConfirmed: true }] : [];
  }

  async #playPlan(): Promise<void> {
    let opened: Terminal | undefined = await this.#player.open();
    try {
      for (const run of planRuns(this.#options, this.#player.home)) {
        await this.#playWhole(run, run.size ? undefined : opened);
        if (!run.size) opened = undefined;
        if (this.#isDone) return;
      }
    } finally {
      await opened?.session.close();
    }
    if (this.#options.mouse && !this.#hasUsedMouse && this.#bugs.reports.length === 0) {
      throw invalid('explore has used no mouse, since the program never asked for it.');
    }
  }

  /** If the program ends early, the rest of the actions are played on a fresh start. */
  async #playWhole(run: Run, opened?: Terminal): Promise<void> {
    const played = this.#count(await this.#play(this.#guide.detours.adapt(run), 'search', opened));
    await this.#learnFrom(played);
    const rest = { actions: run.actions.slice(Math.max(played.plannedSteps, 1)) };
    if (rest.actions.length > 0 && !this.#isDone) await this.#playWhole(rest);
  }

  async #learnFrom({ run, screens, finding, ending }: Played): Promise<void> {
    const lastAction = run.actions.at(-1);
    const hasEndedEarly = ending !== undefined || (finding !== undefined && !finding.isAtQuit);
    if (lastAction && hasEndedEarly) this.#guide.detours.noteEnding(lastAction, screens.at(-2) ?? '');
    if (lastAction && ending === 'quit') this.#waysToQuit.add(callOf(lastAction));
    if (finding) await this.#examine(finding);
    if (ending === 'too small') await this.#learnSmallestSize(run);
  }

  async #examine(found: Finding): Promise<void> {
    let entry = this.#bugs.recognize(found);
    if (!entry) {
      const report = await verify(found, {
        ...this.#limits,
        play: async (run, purpose) => (await this.#play(run, purpose)).finding,
        suspect: (finding) => {
          this.#suspicion = finding;
        },
      });
      this.#suspicion = undefined;
      entry = report && this.#bugs.add(report, found);
    }
    const safe = entry?.report.windows?.safe;
    if (safe && entry && entry.sightings >= MOST_SIGHTINGS) this.#guide.detours.stayAbove(safe);
  }

  async #learnSmallestSize(run: Run): Promise<void> {
    const known = this.#acceptedSize ?? minSizeOf(this.#options);
    const size = sizesIn(run).at(-1) ?? known;
    if (!isSameSize(atLeast(known, size), size)) return;
    const findings: Finding[] = [];
    const playIfRefused = async (each: Run): Promise<Played | undefined> => {
      const played = await this.#play(each, 'shrink');
      if (played.finding) findings.push(played.finding);
      return played.ending === 'too small' ? played : undefined;
    };
    const lastResize = run.actions.findLastIndex(({ call }) => call === 'resize');
    const sinceResize = { ...run, actions: run.actions.slice(lastResize) };
    const boundary = await findBoundary(sinceResize, this.#limits, playIfRefused);
    if (boundary) await this.#stayAbove(atLeast(known, boundary.safe), known);
    for (const finding of findings) await this.#examine(finding);
  }

  async #stayAbove(accepted: Size, before: Size): Promise<void> {
    this.#acceptedSize = accepted;
    this.#guide.detours.stayAbove(accepted);
    for (const run of runsAround(accepted, before, this.#player.home)) {
      const { finding } = await this.#play(run, 'search');
      if (finding) await this.#examine(finding);
    }
  }

  #play(run: Run, purpose: Purpose, opened?: Terminal): Promise<Played> {
    this.#onProgress?.(purpose, this.coverage);
    return this.#player.play(run, purpose, opened);
  }

  #count(played: Played): Played {
    this.#runs++;
    this.#steps += played.run.actions.length;
    this.#hasUsedMouse ||= played.run.actions.some(isMouseAction);
    for (const screen of played.screens) this.#screens.add(screen);
    return played;
  }

  #describeCut(): string {
    const { steps = DEFAULT_STEPS, replay, fastForward } = this.#options;
    const remedies = fastForward ? 'Raise it, or lower steps.' : 'Raise it, lower steps, or pass fastForward: true.';
    const planned = count(replay?.actions.length ?? steps, 'step');
    const lines = [
      `The test's timeout has cut explore short, after ${this.#steps} of ${planned}. ${remedies}`,
      ...(this.#suspicion ? ['', ...describeSuspicion(this.#suspicion)] : []),
    ];
    return lines.join('\n');
  }
}
