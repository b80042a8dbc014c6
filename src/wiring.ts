// Connects the core to modules that it does not import. The plugin, traces, the dashboard and the debugger listen to
// every terminal.
import { guardFor } from './addons/stubs/guard-for.js';
import './addons/time/timing.js';
import { stubbing } from './terminal/spawn.js';
import { tracing } from './terminal/terminal.js';
import '../matchers/parts.js';
import { onSpawn } from './session/registry.js';
import { saveCompiledCode } from './support/code-cache.js';
import { serveWhileDebugging } from './tools/attach/debug-server.js';
import { publishWhileWatched } from './tools/dashboard/live/publisher.js';
import { startTrace } from './tools/trace/recorder.js';

onSpawn('code cache', (session) => void session.exited.then(saveCompiledCode));
onSpawn('trace', startTrace);
onSpawn('dashboard', publishWhileWatched);
onSpawn('debugger', serveWhileDebugging);
stubbing.guardFor = guardFor;
tracing.save = async (session, path) => (await import('./tools/trace/save-as.js')).saveTraceAs(session, path);
