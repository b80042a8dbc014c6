import { createEngine } from '../../emulator/emulator.js';
import type { Engine } from '../../emulator/engine.js';
import { PIPED_STREAMS } from '../../screen/cells/content.js';
import type { Grid } from '../../screen/cells/grid.js';
import { sameLook } from '../../screen/cells/look.js';
import { optionsOf } from '../../screen/cells/width.js';
import { asDrawn } from '../../screen/golden/details.js';
import { resolveTheme } from '../../screen/render/theme.js';
import { Screen } from '../../screen/screen.js';
import { required } from '../../support/collections.js';
import { type Cast, type CastEvent, PIPE_CODES } from './cast.js';
import { type Frame, FrameSampler } from './frame-sampler.js';
import { LiveScreenReader } from './live-screens.js';
import { ScreenPacker } from './packed-screens.js';
import type { PipedChunk, Timeline, TimelineStep } from './timeline.js';

/** Output that follows within this many seconds belongs to the same paint. */
const SAME_PAINT_SECONDS = 0.004;

/** The state of the replay at one moment. */
interface Moment {
  readonly frame: Frame;
  readonly pipedCount: number;
}

interface Mark extends Moment {
  readonly time: number;
  readonly label: string;
}

/** A wait, an assertion or an exit is marked as it ends. An input is marked as it begins. */
const MARKED_AT_ITS_END = /^(?:passed: |FAILED: |exited with |was ended by )/;

function toSteps(marks: readonly Mark[], last: Moment, frames: readonly Frame[]): TimelineStep[] {
  const indexes = new Map(frames.map((frame, index) => [frame, index]));
  const frameAt = (moment: Moment | undefined): number => (moment ? required(indexes.get(moment.frame)) : 0);
  return marks.map((mark, index) => {
    const { time, label } = mark;
    const [start, end] = MARKED_AT_ITS_END.test(label) ? [marks[index - 1], mark] : [mark, marks[index + 1] ?? last];
    const span = { before: frameAt(start), after: frameAt(end), pipedCount: end.pipedCount };
    return { time, label, hasFailed: label.startsWith('FAILED: '), ...span };
  });
}

/**
 * A step shows the screen that the test saw. Frames between steps are replayed from the output, while the two agree.
 */
class Player {
  readonly #cast: Cast;
  readonly #engine: Engine;
  readonly #sampler: FrameSampler;
  readonly #liveScreens: LiveScreenReader;
  readonly #marks: Mark[] = [];
  readonly #piped: PipedChunk[] = [];
  #lastGrid: Grid;
  #isAstray: boolean = false;

  constructor(cast: Cast) {
    const { cols, rows, widths, theme } = cast;
    this.#cast = cast;
    this.#engine = createEngine({ cols, rows, ...optionsOf(widths), theme }, () => {});
    this.#lastGrid = this.#engine.screen().grid;
    this.#sampler = new FrameSampler({ time: 0, grid: asDrawn(this.#lastGrid) });
    this.#liveScreens = new LiveScreenReader(widths);
  }

  play([time, code, data]: CastEvent, next: CastEvent | undefined): void {
    if (code === 's') return this.#takeLiveScreen(time, this.#liveScreens.read(data));
    if (code === 'm') this.#marks.push({ time, label: data, ...this.#pin() });
    if (code === 'r') this.#engine.resize(...(data.split('x').map(Number) as [number, number]));
    if (code === 'o') this.#engine.feed(data);
    const stream = PIPED_STREAMS.find((name) => PIPE_CODES[name] === code);
    if (stream) this.#piped.push({ stream, text: data });
    if (!next) this.#engine.end();
    const isPaintGoingOn =
      next?.[1] === 'o' &&
      next[0] - time < SAME_PAINT_SECONDS &&
      time - this.#sampler.latest.time < SAME_PAINT_SECONDS * 10;
    if (!isPaintGoingOn && !this.#isAstray) this.#show(time, this.#engine.screen().grid);
  }

  finish(): { screen: Screen; timeline: Timeline } {
    const { command, theme, widths } = this.#cast;
    const last = this.#pin();
    const kept = this.#sampler.kept();
    const packer = new ScreenPacker();
    const timeline = {
      name: command,
      theme: resolveTheme(theme),
      widths,
      frames: kept.map(({ time, grid }) => ({ time, ...packer.pack(grid), colors: grid.colors })),
      lines: packer.lines,
      images: packer.images,
      steps: toSteps(this.#marks, last, kept),
      piped: this.#piped,
      skippedFrames: this.#sampler.count - kept.length,
    };
    return { screen: new Screen({ ...this.#engine.screen().state, content: this.#lastGrid }), timeline };
  }

  #pin(): Moment {
    return { frame: this.#sampler.pin(), pipedCount: this.#piped.length };
  }

  #takeLiveScreen(time: number, live: Grid | undefined): void {
    const replayed = this.#engine.screen().grid;
    this.#isAstray = live !== undefined && !sameLook(live, replayed);
    if (this.#isAstray) this.#sampler.forgetUnpinned();
    this.#show(time, this.#isAstray ? required(live) : replayed);
  }

  #show(time: number, grid: Grid): void {
    this.#lastGrid = grid;
    const drawn = asDrawn({ ...grid, colors: this.#engine.screen().grid.colors });
    if (!sameLook(this.#sampler.latest.grid, drawn)) this.#sampler.add({ time, grid: drawn });
  }
}

/** Plays a trace, and returns its last screen and its timeline. */
export function replay(cast: Cast): { screen: Screen; timeline: Timeline } {
  const player = new Player(cast);
  for (const [index, event] of cast.events.entries()) player.play(event, cast.events[index + 1]);
  return player.finish();
}
