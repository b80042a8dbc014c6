import { MAX_SIZE, type Row } from '../../../screen/cells/grid.js';
import { storeImages } from '../../../screen/cells/stored-images.js';
import { printStyledLine } from '../../../screen/golden/styled-line.js';
import { onSpawn, openSessions } from '../../../session/registry.js';
import { onResult, type Owner } from '../../../session/scope.js';
import type { SessionReader } from '../../../session/session.js';
import { getOrCreate } from '../../../support/collections.js';
import { describeExit } from '../../../support/exit-status.js';
import { shortHash } from '../../../support/names.js';
import type { Board, PaneSource } from './board.js';
import type { Pane, PaneInfo, Scrollback } from './pane.js';

const MOST_SCROLLBACK_ROWS = 1000;
const MOST_NAME_CHARACTERS = 1000;
const MOST_MESSAGE_CHARACTERS = 20_000;

const printed = new WeakMap<Row, string>();

function lineOf(row: Row, { secrets }: SessionReader): string {
  const shown = secrets.redactor.row(row);
  return getOrCreate(printed, shown, () => printStyledLine(shown, 'last text'));
}

const hasFailed = ({ resultOwner }: SessionReader): boolean => resultOwner?.result?.outcome === 'failed';

function stateOf({ exitBeforeClose: exit, isOver, resultOwner }: SessionReader): Pick<PaneInfo, 'state' | 'status'> {
  if (!isOver) return { state: 'running', status: 'running' };
  const ending = exit ? describeExit(exit) : 'closed';
  if (!resultOwner) {
    const byExitCode = exit?.code === 0 ? 'passed' : 'failed';
    return { state: exit ? byExitCode : 'closed', status: ending };
  }
  const { kind, result } = resultOwner;
  // The result of a suite is read when its file ends.
  if (!result) return { state: 'undecided', status: `${ending}; the ${kind === 'test' ? 'test' : 'file'} goes on` };
  const { outcome } = result;
  return {
    state: outcome === 'skipped' ? 'closed' : outcome,
    status: exit ? `${kind} ${outcome} · ${ending}` : `${kind} ${outcome}`,
  };
}

function scrollbackOf(session: SessionReader): Scrollback {
  const { engine } = session;
  const first = Math.max(engine.scrolledRows - MOST_SCROLLBACK_ROWS, engine.droppedRows);
  return { first, lines: Array.from(engine.normalRowsFrom(first).scrolled, (row) => lineOf(row, session)) };
}

function paneOf(session: SessionReader): Pane {
  const { engine, name, owner, scope, resultOwner } = session;
  const { redactor } = session.secrets;
  const screen = engine.screen();
  const { cols, rows, cursor, title, grid, state } =
    screen.rows > MAX_SIZE ? screen.region({ row: -MAX_SIZE }) : screen;
  const about = {
    command: redactor.text(name).slice(0, MOST_NAME_CHARACTERS),
    test: redactor.text(owner).slice(0, MOST_NAME_CHARACTERS),
    file: scope?.file ?? '',
    message: redactor.text(resultOwner?.result?.message ?? '').slice(0, MOST_MESSAGE_CHARACTERS),
    origin: scope ? shortHash(`${scope.execution.source} ${owner}`) : '',
    round: shortHash(scope?.execution.round ?? ''),
    startedAt: Math.floor(scope?.execution.startedAt ?? 0),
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

/** Keeps the terminals of this process on a board. Returns a function that stops this. */
export function showLocalTerminals(
  board: Board,
  onOver?: (id: string, scrollback: () => Scrollback) => void,
): () => void {
  const detachers = new Set<() => void>();
  const sessionsBySource = new WeakMap<PaneSource, SessionReader>();
  const show = (session: SessionReader): void => {
    const { id } = session;
    if (board.sources.has(id)) return;
    let hasToldEnd = false;
    const unsubscribe = session.subscribe(({ type }) => {
      board.touch(id);
      if (type !== 'exit' && type !== 'close') return;
      // Flush at once, since the process may exit before the board's timer fires.
      board.flush();
      if (!hasToldEnd) onOver?.(id, () => scrollbackOf(session));
      hasToldEnd = true;
      if (type !== 'close') return;
      board.retire(id, hasFailed(session));
      detachers.delete(unsubscribe);
    });
    detachers.add(unsubscribe);
    const source = { read: () => paneOf(session), scrollback: () => scrollbackOf(session) };
    sessionsBySource.set(source, session);
    board.sources.set(id, source);
    board.touch(id);
  };
  const showResult = (owner: Owner): void => {
    for (const [id, source] of board.sources) {
      const session = sessionsBySource.get(source);
      if (session?.resultOwner !== owner) continue;
      board.touch(id);
      if (session.isClosed) board.retire(id, hasFailed(session));
    }
    board.flush();
  };
  for (const session of openSessions()) show(session);
  detachers.add(onSpawn(board, show)).add(onResult(showResult));
  return () => {
    for (const detach of detachers) detach();
    board.clear();
  };
}
