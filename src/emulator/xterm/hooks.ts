import type { Terminal } from '@xterm/headless';
import type { PayloadHandler, SequenceHooks, SequenceId } from '../virtual-terminal.js';
import { APC_AS_DCS } from './apc.js';
import type { Core, Params } from './internals.js';
import { limitPayloads } from './limits.js';

/** The first number of each parameter. A sub-parameter comes as an array. */
function numbersOf(params: readonly (number | number[])[]): number[] {
  return params.filter((param) => typeof param === 'number');
}

/** A handler in the form that xterm calls. */
interface PiecewiseHandler {
  readonly begin: (list?: Params) => void;
  readonly put: (data: Uint32Array, start: number, end: number) => void;
  readonly end: (isWhole: boolean) => boolean;
}

export function hooksOf(terminal: Terminal, core: Core): SequenceHooks {
  const { parser } = terminal;
  const liftLimit = limitPayloads(core);
  function piecewise(handler: PayloadHandler): PiecewiseHandler {
    return {
      begin(list) {
        liftLimit();
        handler.begin(list ? [...list.params.subarray(0, list.length)] : []);
      },
      put: (data, start, end) => handler.put(data.subarray(start, end)),
      end(isWhole) {
        handler.end(isWhole);
        return true;
      },
    };
  }
  function streamDcs(id: SequenceId, handler: PayloadHandler): void {
    const { begin, put, end } = piecewise(handler);
    core._inputHandler._parser.registerDcsHandler(id, { hook: begin, put, unhook: end });
  }
  return {
    streamDcs,
    streamApc: (handler) => streamDcs(APC_AS_DCS, handler),
    streamOsc(id, handler) {
      const { begin, put, end } = piecewise(handler);
      core._inputHandler._parser.registerOscHandler(id, { start: begin, put, end });
    },
    watchCsi(id, watcher) {
      parser.registerCsiHandler(id, (params) => {
        watcher(numbersOf(params));
        return false;
      });
    },
    handleCsi: (id, handler) => parser.registerCsiHandler(id, (params) => handler(numbersOf(params))),
    runCsi(id, param) {
      const inner = core._inputHandler._parser;
      const list = { length: 1, params: [param], toArray: () => [param] };
      inner._csiHandlers[inner._identifier(id)]?.findLast((handler) => handler(list));
    },
    watchEsc(final, watcher) {
      parser.registerEscHandler({ final }, () => {
        watcher();
        return false;
      });
    },
    handleDcs: (id, handler) => parser.registerDcsHandler(id, handler),
    handleOsc(id, handler) {
      parser.registerOscHandler(id, (data) => {
        handler(data);
        return true;
      });
    },
    onUnknownOsc(listener) {
      core._inputHandler._parser.setOscHandlerFallback((id, action, data) => {
        if (action === 'PUT') listener(id, String(data));
      });
    },
    onReply: (listener) => terminal.onData(listener),
    onTitle: (listener) => terminal.onTitleChange(listener),
    onBell: (listener) => terminal.onBell(listener),
  };
}

/** The control sequences that erase, move or repeat cells. */
const CHANGING_FINALS = 'JKXP@LMSTb';
/** The sequences with a `?` prefix: selective erase, and the modes, which include the alternate screen. */
const CHANGING_PRIVATE_FINALS = 'JKhl';
/** A full reset, and a reverse index. */
const CHANGING_ESCAPES = 'cM';

/** Calls `before` ahead of each sequence that may change cells. */
export function watchChangingSequences(hooks: SequenceHooks, before: () => void): void {
  for (const final of CHANGING_FINALS) hooks.watchCsi({ final }, before);
  for (const final of CHANGING_PRIVATE_FINALS) hooks.watchCsi({ prefix: '?', final }, before);
  for (const final of CHANGING_ESCAPES) hooks.watchEsc(final, before);
}
