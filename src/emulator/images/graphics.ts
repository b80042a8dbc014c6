// Connects the three image protocols to a terminal. Until the first image arrives, it only registers a few hooks.
import type { ImageProtocol } from '../../screen/cells/images.js';
import { CELL_HEIGHT, CELL_WIDTH } from '../../screen/render/shapes.js';
import { required } from '../../support/collections.js';
import { TtysnapError } from '../../support/errors.js';
import type { Replies } from '../replies.js';
import type { PayloadHandler, VirtualTerminal } from '../virtual-terminal.js';
import { Canvas } from './canvas.js';
import { ItermProtocol } from './iterm.js';
import { KittyProtocol } from './kitty.js';
import { Payload } from './payload.js';
import type { FileAccess, Protocol, Surface } from './protocol.js';
import { CURSOR_RIGHT_MODE, SIXEL_DISPLAY_MODE, SixelProtocol } from './sixel.js';

export interface GraphicsOptions {
  /** The protocols that the terminal advertises. Images sent with the others are recorded too. */
  readonly claimed: readonly ImageProtocol[];
  readonly fileAccess: FileAccess;
}

const ITERM_OSC = 1337;
const ERASE_ALL = 2;
/** A VT220 with sixels and colour. */
const ATTRIBUTES_WITH_SIXEL = '\x1b[?62;4;22c';
const COLOR_REGISTERS = 1;
const SIXEL_GEOMETRY = 2;

export class Graphics {
  readonly #terminal: VirtualTerminal;
  readonly #replies: Replies;
  readonly #options: GraphicsOptions;
  readonly #sixelModes = new Set<number>();
  #canvas: Canvas | undefined;
  #protocols: { sixel?: SixelProtocol; kitty?: KittyProtocol; iterm?: ItermProtocol } = {};
  #refusal: TtysnapError | undefined;

  constructor(terminal: VirtualTerminal, replies: Replies, options: GraphicsOptions) {
    this.#terminal = terminal;
    this.#replies = replies;
    this.#options = options;
    const { hooks } = terminal;
    hooks.streamDcs({ final: 'q' }, this.#handlerFor('sixel'));
    hooks.streamApc(this.#handlerFor('kitty'));
    hooks.streamOsc(ITERM_OSC, this.#handlerFor('iterm'));
    hooks.watchCsi({ prefix: '?', final: 'h' }, (modes) => this.#setModes(modes, true));
    hooks.watchCsi({ prefix: '?', final: 'l' }, (modes) => this.#setModes(modes, false));
    hooks.watchCsi({ final: 'J' }, ([part]) => part === ERASE_ALL && this.#protocols.kitty?.clearScreen());
    hooks.watchEsc('c', () => this.#reset());
    if (options.claimed.includes('sixel')) this.#claimSixel();
  }

  /** Returns and clears the error for an image that exceeded a limit, if there was one since the last call. */
  takeRefusal(): TtysnapError | undefined {
    const refusal = this.#refusal;
    this.#refusal = undefined;
    return refusal;
  }

  #handlerFor(name: ImageProtocol): PayloadHandler {
    let payload = new Payload();
    let params: readonly number[] = [];
    return {
      begin(given) {
        params = given;
        payload = new Payload();
      },
      put: (codePoints) => this.#guard(() => payload.append(codePoints)),
      end: (isWhole) => {
        if (isWhole && !payload.isRefused) this.#guard(() => this.#protocol(name).receive(payload.toBuffer(), params));
        payload = new Payload();
      },
    };
  }

  /** Stores the error, because throwing through the parser would leave the rest of the chunk unparsed. */
  #guard(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof TtysnapError)) throw error;
      this.#refusal ??= error;
    }
  }

  #protocol(name: ImageProtocol): Protocol {
    this.#canvas ??= new Canvas(this.#terminal);
    const isClaimed = this.#options.claimed.includes(name);
    const surface: Surface = {
      terminal: this.#terminal,
      canvas: this.#canvas,
      fileAccess: this.#options.fileAccess,
      reply: (answer, query) => (isClaimed ? this.#replies.send(answer) : query && this.#replies.noteUnanswered(query)),
    };
    const protocols = this.#protocols;
    if (name === 'sixel') protocols.sixel ??= new SixelProtocol(surface, this.#sixelModes);
    if (name === 'kitty') protocols.kitty ??= new KittyProtocol(surface);
    if (name === 'iterm') protocols.iterm ??= new ItermProtocol(surface);
    return required(protocols[name]);
  }

  #setModes(modes: readonly number[], isOn: boolean): void {
    for (const mode of modes.filter((each) => each === SIXEL_DISPLAY_MODE || each === CURSOR_RIGHT_MODE)) {
      if (isOn) this.#sixelModes.add(mode);
      else this.#sixelModes.delete(mode);
    }
  }

  #reset(): void {
    this.#sixelModes.clear();
    this.#protocols = {};
    this.#canvas?.placeholderPictures.clear();
  }

  #claimSixel(): void {
    const terminal = this.#terminal;
    terminal.hooks.handleCsi({ final: 'c' }, ([what]) => {
      if (!what) this.#replies.send(ATTRIBUTES_WITH_SIXEL);
      return true;
    });
    terminal.hooks.handleCsi({ prefix: '?', final: 'S' }, ([item = 0]) => {
      const geometry = `${terminal.cols * CELL_WIDTH};${terminal.rows * CELL_HEIGHT}`;
      const answers: Record<number, string> = { [COLOR_REGISTERS]: '0;256', [SIXEL_GEOMETRY]: `0;${geometry}` };
      this.#replies.send(`\x1b[?${item};${answers[item] ?? '1;0'}S`);
      return true;
    });
  }
}
