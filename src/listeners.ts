// Traces, the dashboard and the debugger listen to every terminal, whichever entry spawned it.
import { serveWhileDebugging } from './daemon/debug-server.js';
import { publishWhileWatched } from './dashboard/publisher.js';
import { startTrace } from './review/runs/output.js';
import { onSpawn } from './terminal/registry.js';

onSpawn('trace', startTrace);
onSpawn('dashboard', publishWhileWatched);
onSpawn('debugger', serveWhileDebugging);
