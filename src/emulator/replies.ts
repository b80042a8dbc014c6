// Replies to the program's queries that xterm does not answer correctly by itself.
import { joinsEmoji, type WidthModel } from '../screen/cells/width.js';
import { sgrOf } from '../screen/render/ansi.js';
import { CELL_HEIGHT, CELL_WIDTH } from '../screen/render/shapes.js';
import type { Theme } from '../screen/render/theme.js';
import type { TerminalProfile } from '../screen/terminal-profile.js';
import { dropOldest } from '../support/collections.js';
import { version } from '../support/package.js';
import { Colors } from './color-replies.js';
import { MODE } from './mode-switches.js';
import { replyAs } from './poor-replies.js';
import { MOUSE_ENCODINGS, type TerminalState } from './state.js';
import type { SequenceId, VirtualTerminal } from './virtual-terminal.js';

/** Terminfo capabilities for XTGETTCAP. An empty value is a flag. */
function capabilitiesOf({ terminfoName, colors, hasSynchronizedOutput }: TerminalProfile): Map<string, string> {
  const colorCount = { truecolor: '256', 256: '256', 16: '8', none: '0' }[colors];
  const capabilities = {
    TN: terminfoName,
    name: terminfoName,
    Co: colorCount,
    colors: colorCount,
    ...(colors === 'truecolor' && { RGB: '8/8/8', Tc: '' }),
    Su: '',
    Smulx: '\x1b[4:%p1%dm',
    Ms: '\x1b]52;%p1%s;%p2%s\x07',
    Ss: '\x1b[%p1%d q',
    Se: '\x1b[2 q',
    ...(hasSynchronizedOutput && { Sync: '\x1b[?2026%?%p1%{1}%-%tl%eh%;' }),
  };
  return new Map(Object.entries(capabilities));
}

/** Queries that get no answer: tertiary attributes, graphics, line settings, checksums, state and extent reports. */
const UNANSWERED = [
  { prefix: '=', final: 'c' },
  { prefix: '?', final: 'S' },
  { final: 'x' },
  { intermediates: '*', final: 'y' },
  { intermediates: '$', final: 'w' },
  { intermediates: '$', final: 'u' },
  { intermediates: '"', final: 'v' },
];

/** The modes whose state xterm does not know, or reports as fixed. */
const OWN_MODES: readonly string[] = [
  MODE.autoRepeat,
  MODE.backspaceIsCtrlH,
  MODE.alternateScroll,
  MODE.themeReports,
  MODE.resizeReports,
];

export interface ReplySources {
  readonly terminal: VirtualTerminal;
  readonly state: TerminalState;
  readonly theme: Theme;
  readonly profile: TerminalProfile;
  readonly widths: WidthModel;
  readonly send: (reply: string) => void;
}

export class Replies {
  readonly colors: Colors;
  /** The last few queries that got no answer. */
  readonly unanswered = new Set<string>();
  readonly #sources: ReplySources;
  #before: string = '';
  #chunk: string = '';
  /** Caches whether each query in the current chunk ended in BEL. */
  readonly #endsInBell = new Map<string, boolean>();

  constructor(sources: ReplySources) {
    const { state, theme, profile } = sources;
    const send = (modernReply: string): void => {
      const reply = replyAs(profile.answers, modernReply);
      if (reply) sources.send(reply);
    };
    this.#sources = { ...sources, send };
    const { hooks } = sources.terminal;
    // A reply uses the same terminator as its query, since some programs read up to that exact byte.
    const sendOsc = (answer: string, query: string): void => {
      const tail = `${query.slice(-16)}\x07`;
      if (!this.#endsInBell.has(tail)) this.#endsInBell.set(tail, (this.#before + this.#chunk).includes(tail));
      send(`\x1b]${answer}${this.#endsInBell.get(tail) ? '\x07' : '\x1b\\'}`);
    };
    this.colors = new Colors(hooks, theme, sendOsc);
    hooks.onReply(send);
    hooks.handleOsc(52, (data) => {
      const [target = '', payload = ''] = data.split(';');
      if (payload === '?') {
        sendOsc(`52;${target.replace(/\W/g, '')};${Buffer.from(state.clipboard).toString('base64')}`, `52;${data}`);
      } else {
        state.clipboard = Buffer.from(payload, 'base64').toString();
      }
    });
    hooks.onUnknownOsc((id, data) => {
      const isQuery = /(?:^|[;=])\?$/.test(data);
      if (isQuery) this.noteUnanswered(`\x1b]${id};${data.slice(-40)}`);
    });
    hooks.watchCsi({ prefix: '?', final: 'h' }, (modes) => {
      const isAsked = modes.some((mode) => `?${mode}` === MODE.resizeReports);
      if (isAsked && profile.fixedModes.resizeReports !== false) send(this.sizeReport);
    });
    hooks.watchEsc('Z', () => this.noteUnanswered('\x1bZ'));
    this.#answerCsi();
    this.#answerDcs();
  }

  /** Called with each chunk before it is parsed. */
  preview(chunk: string): void {
    this.#before = (this.#before + this.#chunk.slice(-32)).slice(-32);
    this.#chunk = chunk;
    if (this.#endsInBell.size > 0) this.#endsInBell.clear();
  }

  send(reply: string): void {
    this.#sources.send(reply);
  }

  /** What tells a program whether the theme is dark or light. */
  get themeReport(): string {
    return `\x1b[?997;${this.colors.isDark ? 1 : 2}n`;
  }

  get sizeReport(): string {
    const { cols, rows } = this.#sources.terminal;
    return `\x1b[48;${rows};${cols};${rows * CELL_HEIGHT};${cols * CELL_WIDTH}t`;
  }

  noteUnanswered(query: string): void {
    this.unanswered.add(query);
    dropOldest(this.unanswered, 5);
  }

  #answerCsi(): void {
    const { terminal, state, widths, send } = this.#sources;
    /** `answer` returns a reply, `null` for a query that gets none, or `undefined` to leave the sequence to xterm. */
    const on = (id: SequenceId, answer: (first: number) => string | null | undefined): void => {
      terminal.hooks.handleCsi(id, (params) => {
        const reply = answer(params[0] ?? 0);
        if (reply === null) {
          this.noteUnanswered(`\x1b[${id.prefix ?? ''}${params.join(';')}${id.intermediates ?? ''}${id.final}`);
        } else if (reply) {
          send(reply);
        }
        return reply !== undefined;
      });
    };
    const position = (): string => {
      const { cursor, settings, scrollTop } = terminal;
      const top = settings.isOriginRelative ? scrollTop : 0;
      return `${cursor.row + 1 - top};${cursor.col + 1}`;
    };
    on({ final: 'n' }, (what) => {
      if (what === 6) return `\x1b[${position()}R`;
      return what === 5 ? undefined : null;
    });
    on({ prefix: '?', final: 'n' }, (what) => {
      if (what === 996) return this.themeReport;
      return what === 6 ? `\x1b[?${position()}R` : null;
    });
    on({ prefix: '?', final: 'u' }, () => `\x1b[?${state.modes.kittyKeyboard}u`);
    on({ prefix: '?', final: 'm' }, (what) => (what === 4 ? `\x1b[>4;${state.modes.modifyOtherKeys}m` : null));
    on({ prefix: '>', final: 'q' }, () => `\x1bP>|ttysnap(${version()})\x1b\\`);
    on({ final: 't' }, (what) => {
      const { cols, rows } = terminal;
      if (what === 14) return `\x1b[4;${rows * CELL_HEIGHT};${cols * CELL_WIDTH}t`;
      if ([11, 13, 15, 19, 20, 21].includes(what)) return null;
      return what === 16 ? `\x1b[6;${CELL_HEIGHT};${CELL_WIDTH}t` : undefined;
    });
    on({ prefix: '?', intermediates: '$', final: 'p' }, (mode) => {
      if (mode === 2027) return `\x1b[?2027;${joinsEmoji(widths) ? 3 : 4}$y`;
      if (OWN_MODES.includes(`?${mode}`)) return `\x1b[?${mode};${state.switches.isOn(`?${mode}`) ? 1 : 2}$y`;
      return MOUSE_ENCODINGS[mode] && `\x1b[?${mode};${MOUSE_ENCODINGS[mode] === state.modes.mouseEncoding ? 1 : 2}$y`;
    });
    for (const id of UNANSWERED) on(id, () => null);
  }

  #answerDcs(): void {
    const { terminal, profile, send } = this.#sources;
    terminal.hooks.handleDcs({ intermediates: '+', final: 'q' }, (data) => {
      for (const name of data.split(';', 64)) {
        const isHex = /^(?:[\da-f]{2}){1,32}$/i.test(name);
        const value = isHex ? capabilitiesOf(profile).get(Buffer.from(name, 'hex').toString()) : undefined;
        if (value === undefined) send(`\x1bP0+r${isHex ? name : ''}\x1b\\`);
        else send(`\x1bP1+r${name}${value && `=${Buffer.from(value).toString('hex').toUpperCase()}`}\x1b\\`);
      }
      return true;
    });
    // For these two settings, xterm reports the default regardless of what the program has set.
    terminal.hooks.handleDcs({ intermediates: '$', final: 'q' }, (data) => {
      const shape = { block: 2, underline: 4, bar: 6 }[terminal.cursor.shape] - Number(terminal.settings.cursorBlinks);
      if (data === 'm') send(`\x1bP1$r${['0', ...sgrOf(terminal.pen)].join(';')}m\x1b\\`);
      if (data === ' q') send(`\x1bP1$r${shape} q\x1b\\`);
      return data === 'm' || data === ' q';
    });
  }
}
