// Traces, the dashboard and the debugger listen to every terminal, whichever entry spawned it.
import { serveWhileDebugging } from './observe/attach/debug-server.js';
import { publishWhileWatched } from './observe/live/publisher.js';
import { startTrace } from './records/output.js';
import { onSpawn } from './terminal/registry.js';

onSpawn('trace', startTrace);
onSpawn('dashboard', publishWhileWatched);
onSpawn('debugger', serveWhileDebugging);
