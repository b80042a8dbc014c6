import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import { hostname } from 'node:os';
import { atCallSite, errnoOf, messageOf } from '../../support/errors.js';
import { between, checkOptions, invalid, rule, type Rules } from '../../support/validate.js';
import { buildPage } from '../web/build-page.js';
import { Board } from './live/board.js';
import { showLocalTerminals } from './live/local.js';
import { HEARTBEAT_MS, NO_SCROLLBACK } from './live/pane.js';

/** Where to listen. */
export interface ServeOptions {
  /** The default is `127.0.0.1`. Any host that is not loopback lets other machines connect, and causes a warning. */
  readonly host?: string;
  /** The default is a free port. */
  readonly port?: number;
}

/** A running dashboard. */
export interface Dashboard {
  /** The URL holds a secret token. Anyone who has it, and can reach the host, can read the screens. */
  readonly url: string;
  /** Closes the server and its connections. */
  readonly stop: () => Promise<void>;
}

const RULES: Rules<ServeOptions> = {
  host: rule('a host name or address', (value) => typeof value === 'string' && value !== ''),
  port: between(0, 65_535),
};

const HEADERS = {
  'Cache-Control': 'no-store',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
};

/** Refuses a name that an attacker could point at this machine, and a request from another site's page. */
function isFromOurPage({ headers }: IncomingMessage, host: string): boolean {
  const name = (headers.host ?? '')
    .replace(/:\d+$/, '')
    .replace(/^\[|\]$/g, '')
    .toLowerCase();
  const isOurName = isIP(name) !== 0 || ['localhost', host.toLowerCase(), hostname().toLowerCase()].includes(name);
  return isOurName && (headers.origin === undefined || headers.origin === `http://${headers.host}`);
}

function streamEvents(board: Board, response: ServerResponse): void {
  response.write('retry: 500\n\n');
  const beat = (): void => {
    if (!response.writableNeedDrain) response.write('event: beat\ndata:\n\n');
  };
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  response.on('close', () => clearInterval(timer));
  board.stream(response, (update) => `data: ${JSON.stringify(update)}\n\n`);
}

/** Serves a board: the page, its stream of updates, and scrollback. */
export async function serveBoard(
  board: Board,
  options: ServeOptions | undefined,
  warn: (message: string) => void,
): Promise<Dashboard> {
  const { host = '127.0.0.1', port = 0 } = checkOptions(options, RULES, 'serve');
  const page = buildPage('dashboard', null);
  const root = Buffer.from(`/${randomBytes(24).toString('base64url')}`);
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const start = (status: number, type: string, more: Record<string, string> = {}): ServerResponse =>
      response.writeHead(status, { ...HEADERS, ...more, 'Content-Type': `${type}; charset=utf-8` });
    const [path = '', query] = (request.url ?? '').split('?');
    const given = Buffer.from(path).subarray(0, root.length);
    const hasToken = given.length === root.length && timingSafeEqual(given, root);
    if (!hasToken || !isFromOurPage(request, host)) {
      return start(403, 'text/plain').end('Open the whole URL that ttysnap printed.\n');
    }
    if (request.method !== 'GET') return start(405, 'text/plain').end('The dashboard is read-only.\n');
    const route = path.slice(root.length);
    // The page uses relative URLs, so its own URL must end in a slash.
    if (route === '') return start(308, 'text/plain', { Location: `${path}/` }).end();
    if (route === '/') return start(200, 'text/html').end(page);
    if (route === '/events') return streamEvents(board, start(200, 'text/event-stream'));
    if (route !== '/scrollback') return start(404, 'text/plain').end('Not found.\n');
    const source = board.sources.get(new URLSearchParams(query).get('id') ?? '');
    const { first, lines } = (await source?.scrollback()) ?? NO_SCROLLBACK;
    return start(200, 'application/json', { 'First-Row': String(first) }).end(JSON.stringify(lines));
  };
  const server = createServer((request, response) => void respond(request, response).catch(() => response.destroy()));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const reason =
      errnoOf(error) === 'EADDRINUSE'
        ? 'the port is in use. Choose another, or leave it out to get a free one'
        : messageOf(error);
    throw invalid(`The dashboard cannot listen on ${host} port ${port}: ${reason}.`);
  }
  const bound = server.address() as AddressInfo;
  if (!/^(?:127\.|::1$)/.test(bound.address)) {
    warn(
      `The dashboard listens on ${host}, so other machines can reach it. Screens can hold secrets, and the connection is not encrypted.`,
    );
  }
  const name = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return {
    url: `http://${isIP(name) === 6 ? `[${name}]` : name}:${bound.port}${root.toString()}/`,
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/**
 * Serves a live, read-only page of this process's terminals.
 * @example const { url, stop } = await serve({ port: 8080 });
 */
export function serve(options?: ServeOptions): Promise<Dashboard> {
  return atCallSite(async () => {
    const board = new Board();
    const dashboard = await serveBoard(board, options, (message) => process.emitWarning(message));
    const hide = showLocalTerminals(board);
    const stop = (): Promise<void> => {
      hide();
      return dashboard.stop();
    };
    return { url: dashboard.url, stop };
  });
}
