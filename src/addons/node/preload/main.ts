// Loaded with --require, before the program. It answers the test's questions, and hides itself from the program.
import { writeSync } from 'node:fs';
import { connect } from 'node:net';
import { isatty } from 'node:tty';
import { messageParser, toLine } from '../../../support/ndjson.js';
import { setImmediate } from '../../clock/real-time.js';
import { type Command, FENCE, type Notice, type PreloadSettings, SETTINGS_VARIABLE } from '../messages.js';
import type { Extras } from './extras.js';
import { Surveyor } from './surveyor.js';

const LONGEST_COMMAND = 1000;
const STANDARD_OUTPUTS = [1, 2];

/** Returns whether there was a terminal to write the fence to. */
function writeFence(): boolean {
  const fd = STANDARD_OUTPUTS.find(isatty);
  if (fd !== undefined) writeSync(fd, FENCE);
  return fd !== undefined;
}

function extrasFor(settings: PreloadSettings): Extras {
  const { startTime, seed, scriptLog, opensInspector } = settings;
  if (startTime === undefined && seed === undefined && !scriptLog && !opensInspector) return {};
  const { startExtras } = require(`${__dirname}/preload-extras.cjs`) as typeof import('./extras.js');
  return startExtras(settings);
}

function serve(settings: PreloadSettings): void {
  const parse = messageParser(LONGEST_COMMAND, (message) => obey(message as Command));
  const buffer = Buffer.allocUnsafe(LONGEST_COMMAND);
  function callback(length: number): true {
    try {
      parse(buffer.toString('latin1', 0, length));
    } catch {
      socket.destroy();
    }
    return true;
  }
  // `onread` spares the program the start of a stream. Errors are ignored: the test's process may exit first, and the
  // hang-up then ends the program.
  const socket = connect({ path: settings.address, onread: { buffer, callback } })
    .on('error', () => {})
    .unref();
  const send = (notice: Notice): void => void socket.write(toLine(notice));
  const { inspectorUrl, scripts, timers, requests } = extrasFor(settings);
  if (inspectorUrl) send({ name: 'inspector', url: inspectorUrl });
  const surveyor = new Surveyor(requests);

  function obey(command: Command): void {
    switch (command.name) {
      case 'step':
        // What a timer throws must reach Node as the program's own error.
        setImmediate(() => timers?.queue.step(command.limitMs));
        break;
      case 'survey':
        surveyor.survey((found) => {
          const hasWrittenFence = command.writesFence && writeFence();
          const virtual = timers && { virtualTime: timers.reading, timeoutMs: timers.nextTimeoutMs };
          send({ name: 'survey', survey: { ...found, ...virtual }, hasWrittenFence });
        });
        break;
      case 'save-scripts':
        scripts?.save();
        if (process.env.NODE_V8_COVERAGE) (require('node:v8') as typeof import('node:v8')).takeCoverage();
        send({ name: 'scripts-saved' });
        break;
    }
  }
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings !== undefined) {
  // A child would inherit the variable and our --require flag, which is the first flag. A worker, which loads this file
  // too, would inherit the variable.
  delete process.env[SETTINGS_VARIABLE];
  process.execArgv.splice(0, 2);
  serve(JSON.parse(settings) as PreloadSettings);
}
