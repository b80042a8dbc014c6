// The plugin, traces, the dashboard and the debugger listen to every terminal, whichever entry spawned it.
import '../matchers/parts.js';
import { serveWhileDebugging } from './observe/attach/debug-server.js';
import { publishWhileWatched } from './observe/live/publisher.js';
import { startTrace } from './observe/trace/recorder.js';
import { onSpawn } from './session/registry.js';

onSpawn('trace', startTrace);
onSpawn('dashboard', publishWhileWatched);
onSpawn('debugger', serveWhileDebugging);
