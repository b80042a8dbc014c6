import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import '../../addons/time/timing.js';
import type { Size } from '../../session/session.js';
import type { TerminalOptions } from '../../session/state/options.js';
import { itemAt } from '../../support/collections.js';
import { count } from '../../support/text.js';
import { spawnTerminal } from '../../terminal/spawn.js';
import type { Terminal } from '../../terminal/terminal.js';
import { type Audience, exploreFor } from '../explore/explore.js';
import { DEFAULT_STEPS, type ExploreOptions } from '../explore/options.js';
import type { Purpose } from '../explore/patience.js';
import type { Coverage } from '../explore/search.js';
import { output } from './output.js';

export interface ExploreFlags
  extends
    Pick<ExploreOptions, 'keys' | 'text' | 'mouse' | 'quit' | 'seed' | 'steps' | 'minSize' | 'fastForward' | 'clock'>,
    Pick<TerminalOptions, 'cols' | 'rows' | 'ready' | 'expectExit' | 'copyFrom'> {
  readonly skip?: readonly string[];
}

const AUDIENCE: Audience = {
  spelling: {
    checkOff: (check) => `--skip ${check}`,
    minSize: ({ cols, rows }) => `--min-size ${cols}x${rows}`,
    expectExit: (ending) => `pass --expect-exit ${ending}`,
  },
  imports: [
    "import { spawnTerminal } from 'ttysnap';",
    "import { explore } from 'ttysnap/explore';",
    "import { test } from 'vitest';",
  ],
};

const SLOW_SECONDS = 30;
const CLEAR_LINE = '\r\x1b[K';

/**
 * Makes a file path such as `app.py` absolute, since the program starts in another folder. Skips bare words (`test`).
 */
function fromHere(word: string): string {
  try {
    return /[./\\]/.test(word) && statSync(word).isFile() ? resolve(word) : word;
  } catch {
    return word;
  }
}

function describeProgress(purpose: Purpose, { steps, screens }: Coverage, plannedSteps: number): string {
  if (purpose === 'search') return `Exploring: ${steps} of ${count(plannedSteps, 'step')}, ${count(screens, 'screen')}`;
  return purpose === 'shrink' ? 'Shrinking a finding' : 'Confirming a finding';
}

const hintIfSlow = ({ fastForward, clock }: ExploreFlags): string =>
  process.uptime() > SLOW_SECONDS && !fastForward && clock === undefined ? ' (try --fast-forward)' : '';

function describeCoverage({ steps, runs, screens, minSize, waysToQuit }: Coverage): string {
  const lines = [
    `No bug found in ${count(steps, 'step')}, ${count(runs, 'run')} and ${count(screens, 'screen')}.`,
    minSize && `It refuses a window that is smaller than ${minSize.cols}x${minSize.rows}.`,
    waysToQuit && `It also quits on ${waysToQuit.join(', ')}.`,
  ];
  return lines.filter(Boolean).join('\n');
}

/** Shows progress. In a terminal, one line is rewritten in place. In a log, each update is a new line. */
class ProgressLine {
  #text: string = '';

  show(text: string): void {
    if (text === this.#text || output.isJson) return;
    this.#text = text;
    process.stderr.write(process.stderr.isTTY ? CLEAR_LINE + text : `${text}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY && this.#text !== '') process.stderr.write(CLEAR_LINE);
  }
}

export async function exploreCommand(words: readonly string[], flags: ExploreFlags): Promise<void> {
  const { cols, rows, ready, expectExit, copyFrom, skip, ...options } = flags;
  const command = words.map(fromHere);
  const checks = skip && Object.fromEntries(skip.map((check) => [check, false]));
  const surroundings = { files: {}, copyFrom: copyFrom && resolve(copyFrom), isolateHome: true, ready, expectExit };
  let isFirstStart = true;
  function start(offered: Size): Promise<Terminal> {
    // The size of the first start becomes the program's usual size.
    const size = isFirstStart ? { cols: cols ?? offered.cols, rows: rows ?? offered.rows } : offered;
    isFirstStart = false;
    return spawnTerminal(itemAt(command, 0), command.slice(1), { ...size, ...surroundings });
  }
  const progress = new ProgressLine();
  const onProgress = (purpose: Purpose, coverage: Coverage): void =>
    progress.show(describeProgress(purpose, coverage, options.steps ?? DEFAULT_STEPS) + hintIfSlow(flags));
  const exploring = exploreFor({ ...AUDIENCE, onProgress }, start, { ...options, checks });
  const coverage = await exploring.finally(() => progress.clear());
  output.result(coverage, describeCoverage(coverage));
}
