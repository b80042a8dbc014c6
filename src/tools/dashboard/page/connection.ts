import { HEARTBEAT_MS, type Update } from '../live/pane.js';

/** `refused` means that something answers at this address, but does not know our token. */
export type ConnectionState = 'live' | 'silent' | 'closed' | 'refused';

export interface ConnectionListener {
  /** Called when the connection opens. The server then sends every pane in full. */
  onOpen(): void;
  onUpdate(update: Update): void;
  onState(state: ConnectionState): void;
}

const LONGEST_SILENCE_MS = 3 * HEARTBEAT_MS;
const RETRY_MS = 5000;

/** Listens to the dashboard for as long as the page is open, and reconnects when needed. */
export function listen(listener: ConnectionListener): void {
  const events = new EventSource('events');
  let silence: ReturnType<typeof setTimeout> | undefined;
  const noteLife = (): void => {
    clearTimeout(silence);
    silence = setTimeout(() => listener.onState('silent'), LONGEST_SILENCE_MS);
    listener.onState('live');
  };
  events.addEventListener('beat', noteLife);
  events.onopen = () => {
    listener.onOpen();
    noteLife();
  };
  events.onmessage = ({ data }: MessageEvent<string>) => {
    listener.onUpdate(JSON.parse(data) as Update);
    noteLife();
  };
  events.onerror = () => {
    clearTimeout(silence);
    const isRefused = events.readyState === EventSource.CLOSED;
    listener.onState(isRefused ? 'refused' : 'closed');
    if (isRefused) setTimeout(() => listen(listener), RETRY_MS);
  };
}
