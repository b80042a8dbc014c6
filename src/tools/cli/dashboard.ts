import { between } from '../../support/validate.js';
import { closeAllTerminals } from '../../terminal/registry.js';
import { aggregate } from '../dashboard/aggregator.js';
import { spawnDemoTerminals } from '../dashboard/demo-terminals.js';
import { Board } from '../dashboard/live/board.js';
import { discoveryFolder } from '../dashboard/live/discovery.js';
import { showLocalTerminals } from '../dashboard/live/local.js';
import { serveBoard, type ServeOptions } from '../dashboard/server.js';
import { output } from './output.js';

export interface DashboardFlags extends ServeOptions {
  readonly dir?: string;
  readonly rescanMs: number;
  readonly demo?: boolean;
}

/** Serves every publisher's terminals until the process receives a signal. */
export async function runDashboard({ host, port, dir, rescanMs, demo }: DashboardFlags): Promise<void> {
  between(10, 3_600_000)(rescanMs, '--rescan-ms');
  const board = new Board();
  const signalled = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.once(signal, resolve)),
  );
  const dashboard = await serveBoard(board, { host, port }, output.warn);
  try {
    const stop = aggregate(board, discoveryFolder(dir), rescanMs, output.warn);
    showLocalTerminals(board);
    if (demo) await spawnDemoTerminals();
    output.result({ url: dashboard.url }, dashboard.url);
    await signalled;
    stop();
  } finally {
    await Promise.all([dashboard.stop(), closeAllTerminals()]);
  }
}
