import { describeExit } from '../../program/exit-status.js';
import { printStyledLine } from '../../screen/golden/styled-line.js';
import { MAX_SIZE, type Row } from '../../screen/grid/grid.js';
import { storeImages } from '../../screen/grid/stored-images.js';
import { onSpawn, openSessions } from '../../session/registry.js';
import { onResult, type Scope } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { getOrCreate } from '../../support/collections.js';
import type { Board } from './board.js';
import type { Pane, PaneInfo, Scrollback } from './pane.js';

const MOST_SCROLLBACK_ROWS = 1000;
const MOST_NAME_CHARACTERS = 1000;
const MOST_MESSAGE_CHARACTERS = 20_000;

const printed = new WeakMap<Row, string>();

function lineOf(row: Row, { secrets }: Session): string {
  const shown = secrets.redactor.row(row);
  return getOrCreate(printed, shown, () => printStyledLine(shown, 'last text'));
}

function stateOf({ exitBeforeClose: exit, isOver, scope }: Session): Pick<PaneInfo, 'state' | 'status'> {
  if (!isOver) return { state: 'running', status: 'running' };
  const ending = exit ? describeExit(exit) : 'closed';
  if (!scope) {
    const byExitCode = exit?.code === 0 ? 'passed' : 'failed';
    return { state: exit ? byExitCode : 'closed', status: ending };
  }
  if (!scope.result) return { state: 'undecided', status: `${ending}; the test goes on` };
  const { outcome } = scope.result;
  return {
    state: outcome === 'meant to fail' ? 'closed' : outcome,
    status: exit ? `test ${outcome} · ${ending}` : `test ${outcome}`,
  };
}

function scrollbackOf(session: Session): Scrollback {
  const { engine } = session;
  const first = Math.max(engine.scrolledRows - MOST_SCROLLBACK_ROWS, engine.droppedRows);
  return { first, lines: Array.from(engine.normalRowsFrom(first).scrolled, (row) => lineOf(row, session)) };
}

function paneOf(session: Session): Pane {
  const { engine, name, owner, scope } = session;
  const { redactor } = session.secrets;
  const screen = engine.screen();
  const { cols, rows, cursor, title, grid, state } =
    screen.rows > MAX_SIZE ? screen.region({ row: -MAX_SIZE }) : screen;
  const about = {
    command: redactor.text(name).slice(0, MOST_NAME_CHARACTERS),
    test: redactor.text(owner).slice(0, MOST_NAME_CHARACTERS),
    file: scope?.file ?? '',
    message: scope?.result?.message.slice(0, MOST_MESSAGE_CHARACTERS) ?? '',
  };
  return {
    info: {
      ...about,
      title: redactor.text(title),
      cols,
      rows,
      ...stateOf(session),
      theme: state.theme,
      widths: grid.widths,
    },
    cursor,
    lines: grid.rows.map((row) => lineOf(row, session)),
    images: storeImages(grid),
    scrolled: engine.scrolledRows,
  };
}

/** Keeps the terminals of this process on a board, until the function that it gives is called. */
export function showLocalTerminals(
  board: Board,
  onOver?: (id: string, scrollback: () => Scrollback) => void,
): () => void {
  const detachers = new Set<() => void>();
  const idsByTest = new WeakMap<Scope, string[]>();
  const show = (session: Session): void => {
    const { id, scope } = session;
    if (board.sources.has(id)) return;
    let hasToldEnd = false;
    const unsubscribe = session.subscribe(({ type }) => {
      board.touch(id);
      if (type !== 'exit' && type !== 'close') return;
      // The process may be about to end, and its timers with it.
      board.flush();
      if (!hasToldEnd) onOver?.(id, () => scrollbackOf(session));
      hasToldEnd = true;
      if (type !== 'close') return;
      board.retire(id, scope?.result?.outcome === 'failed');
      detachers.delete(unsubscribe);
    });
    detachers.add(unsubscribe);
    if (scope) getOrCreate(idsByTest, scope, () => []).push(id);
    board.sources.set(id, { read: () => paneOf(session), scrollback: () => scrollbackOf(session) });
    board.touch(id);
  };
  const showResult = (scope: Scope): void => {
    for (const id of idsByTest.get(scope) ?? []) board.touch(id);
    board.flush();
  };
  for (const session of openSessions()) show(session);
  detachers.add(onSpawn(board, show)).add(onResult(showResult));
  return () => {
    for (const detach of detachers) detach();
    board.clear();
  };
}
