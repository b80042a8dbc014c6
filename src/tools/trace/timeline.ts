// A replayed trace, as data. The review page imports this too.
import { PIPED_STREAMS, type PipedStream } from '../../screen/cells/content.js';
import type { Grid } from '../../screen/cells/grid.js';
import type { WidthModel } from '../../screen/cells/width.js';
import type { Theme } from '../../screen/render/theme.js';
import { visible } from '../../support/text.js';
import { type PackedScreen, type ScreenParts, unpacker } from './packed-screens.js';

export interface TimelineFrame extends PackedScreen {
  readonly time: number;
}

export interface PipedChunk {
  readonly stream: PipedStream;
  readonly text: string;
}

/** An input, a wait, an assertion, or a note such as the exit. */
export interface TimelineStep {
  readonly time: number;
  readonly label: string;
  readonly hasFailed: boolean;
  /** Indexes into the timeline's `frames`. */
  readonly before: number;
  readonly after: number;
  /** How many of the timeline's `piped` chunks had arrived by the end of this step. */
  readonly pipedCount: number;
}

/** All steps of one terminal, with the screens before and after each, and some of those between. */
export interface Timeline extends ScreenParts {
  /** The terminal's command, if the trace records it. */
  readonly name: string;
  readonly theme: Theme;
  readonly widths: WidthModel;
  readonly frames: readonly TimelineFrame[];
  readonly steps: readonly TimelineStep[];
  readonly piped: readonly PipedChunk[];
  /** How many frames between the steps were left out. */
  readonly skippedFrames: number;
}

export function gridOfFrame(timeline: Timeline, frame: TimelineFrame): Grid {
  return unpacker(timeline, timeline.widths)(frame);
}

/** The first `count` piped chunks, under a heading for each pipe, with control characters spelled out. */
export function describePiped({ piped }: Timeline, count: number = piped.length): string {
  const chunks = piped.slice(0, count);
  const describe = (name: PipedStream): string[] => {
    const whole = chunks.map(({ stream, text }) => (stream === name ? text : '')).join('');
    const lines = whole.replace(/\r?\n$/, '').split(/\r?\n/);
    return whole === '' ? [] : [`Piped to ${name}:`, ...lines.map((line) => `  ${visible(line)}`)];
  };
  return PIPED_STREAMS.flatMap(describe).join('\n');
}
