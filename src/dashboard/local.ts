import { describeExit } from '../backend/exit-status.js';
import { printStyledLine } from '../golden/styled-line.js';
import type { Row } from '../grid/grid.js';
import type { Session } from '../session/session.js';
import { getOrCreate } from '../support/collections.js';
import { listTerminals, onSpawn } from '../terminal/registry.js';
import type { Board, PaneSource } from './board.js';
import type { PaneInfo } from './pane.js';

const MOST_SCROLLBACK_ROWS = 1000;

const printed = new WeakMap<Row, string>();

function lineOf(row: Row): string {
  return getOrCreate(printed, row, () => printStyledLine(row, 'last text'));
}

function stateOf({ exitBeforeClose: exit, isClosed }: Session): Pick<PaneInfo, 'state' | 'status'> {
  if (exit) return { state: exit.code === 0 ? 'passed' : 'failed', status: describeExit(exit) };
  return isClosed ? { state: 'closed', status: 'closed' } : { state: 'running', status: 'running' };
}

function sourceOf(session: Session): PaneSource {
  return {
    read() {
      const { cols, rows, cursor, title, grid, state } = session.engine.screen();
      const about = { command: session.name.slice(0, 1000), test: session.owner.slice(0, 1000), title, cols, rows };
      return {
        info: { ...about, ...stateOf(session), theme: state.theme, widths: grid.widths },
        cursor,
        lines: grid.rows.map(lineOf),
      };
    },
    scrollback: async () => session.engine.scrollback(MOST_SCROLLBACK_ROWS).map(lineOf),
  };
}

/** Keeps the terminals of this process on a board, until the function that it gives is called. */
export function showLocalTerminals(board: Board): () => void {
  const detachers = new Set<() => void>();
  const show = (session: Session): void => {
    if (board.sources.has(session.id)) return;
    const unsubscribe = session.subscribe(({ type }) => {
      board.touch(session.id);
      // The process may be about to end, and its timers with it.
      if (type === 'exit' || type === 'close') board.flush();
      if (type !== 'close') return;
      board.retire(session.id);
      detachers.delete(unsubscribe);
    });
    detachers.add(unsubscribe);
    board.sources.set(session.id, sourceOf(session));
    board.touch(session.id);
  };
  for (const terminal of listTerminals()) show(terminal.session);
  detachers.add(onSpawn(board, show));
  return () => {
    for (const detach of detachers) detach();
    board.clear();
  };
}
