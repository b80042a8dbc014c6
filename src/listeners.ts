// Traces and the dashboard listen to every terminal, whichever entry spawned it.
import { publishWhileWatched } from './dashboard/publisher.js';
import { startTrace } from './review/runs/output.js';
import { onSpawn } from './terminal/registry.js';

onSpawn('trace', startTrace);
onSpawn('dashboard', publishWhileWatched);
