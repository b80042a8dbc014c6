import type { Terminal } from '@xterm/headless';
import type { SequenceHooks } from '../virtual-terminal.js';
import type { Core } from './internals.js';

/** The first number of each parameter. A sub-parameter comes as an array. */
function numbersOf(params: readonly (number | number[])[]): number[] {
  return params.filter((param) => typeof param === 'number');
}

export function hooksOf(terminal: Terminal, core: Core): SequenceHooks {
  const { parser } = terminal;
  return {
    watchCsi(id, watcher) {
      parser.registerCsiHandler(id, (params) => {
        watcher(numbersOf(params));
        return false;
      });
    },
    handleCsi: (id, handler) => parser.registerCsiHandler(id, (params) => handler(numbersOf(params))),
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
