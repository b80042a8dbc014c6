import { statSync } from 'node:fs';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { now } from '../../../support/clock.js';
import { socketFolder } from '../../../support/private-folder.js';

/** A running dashboard touches this file regularly, so that an old timestamp reveals a dashboard that was killed. */
export const BEACON = 'dashboard.alive';
export const BEACON_INTERVAL_MS = 5000;
export const PUBLISHER_FILE = /^p-[\da-z]{1,13}\.sock$/;

export function discoveryFolder(chosen?: string): string {
  return socketFolder(chosen ?? process.env.TTYSNAP_DASHBOARD_DIR, 'dashboard');
}

/** Costs a single `stat` call. */
export function isDashboardRunning(): boolean {
  const beacon = statSync(join(discoveryFolder(), BEACON), { throwIfNoEntry: false });
  return beacon !== undefined && performance.timeOrigin + now() - beacon.mtimeMs < BEACON_INTERVAL_MS * 6;
}
