// Follows a program's connections to the outside: to any address that none of its own processes has bound. An answer
// on them takes real time, and the program's timeouts must not run out meanwhile.
import { type Outside, uptimeMs } from '../messages.js';
import type { Call } from './call.js';
import { type Condition, LARGEST_INT, type Trap } from './filter.js';
import { Answer } from './http-answer.js';
import { READ_CALLS } from './timed-reads.js';
import type { TracedProcess } from './tracee.js';

const SYS = { connect: 42, accept: 43, sendto: 44, bind: 49, accept4: 288 };
/** write, writev, sendto, sendmsg and sendmmsg. */
const WRITE_CALLS = [1, 20, 44, 46, 307];
/** read and recvfrom, which fill a single buffer. */
const PLAIN_READS = [0, 45];
const FAMILY = { unix: 1, inet: 2, inet6: 10 };
const LONGEST_ADDRESS = 128;
const NOT_STANDARD: Condition[] = [{ arg: 0, from: 3, to: LARGEST_INT }];

interface Connection {
  readonly reason: string;
  /** What the program writes on a connection that it has accepted is an answer, and no request. */
  readonly isAccepted: boolean;
  /** The connect, or the first write since the last answer, until its own answer has come whole. */
  request: { readonly at: number; readonly isWrite: boolean; readonly answer: Answer } | undefined;
  trafficAt: number;
}

interface Address {
  /** The path of a Unix socket, or the port. */
  readonly name: string;
  /** Whether it may be on this machine. */
  readonly isLocal: boolean;
}

function readAddress(call: Call, arg: number): Address | undefined {
  const length = Math.min(call.int(arg + 1), LONGEST_ADDRESS);
  const bytes = length > 2 ? call.process.read(call.word(arg), length) : undefined;
  const family = bytes?.readUInt16LE(0);
  if (bytes && family === FAMILY.unix) {
    // An abstract name starts with a zero byte, and a path ends at one.
    return {
      name: bytes
        .toString('utf8', 2)
        .replace(/^\0/, '@')
        .replace(/\0[^]*/, ''),
      isLocal: true,
    };
  }
  if (!bytes || length < 8 || (family !== FAMILY.inet && family !== FAMILY.inet6)) return undefined;
  const host = family === FAMILY.inet ? bytes.toString('hex', 4, 8) : bytes.toString('hex', 8, 24);
  return { name: `port ${bytes.readUInt16BE(2)}`, isLocal: /^(?:(?:0{20}ffff)?7f.{6}|0+1?)$/.test(host) };
}

export class Connections {
  readonly traps: readonly Trap[];
  readonly #processes: ReadonlySet<TracedProcess>;
  readonly #ownSocket: string | undefined;
  readonly #bound = new Set<string>();
  /** By the name that /proc gives to the socket. */
  readonly #open = new Map<string, Connection>();
  /** How many connections from inside have yet to be accepted. Any other accepted one is from outside. */
  #expectedCount: number = 0;

  constructor(processes: ReadonlySet<TracedProcess>, ownSocket: string | undefined, followsTraffic: boolean) {
    this.#processes = processes;
    this.#ownSocket = ownSocket;
    const onEach = (numbers: Iterable<number>, handle: Trap['handle']): Trap[] =>
      followsTraffic ? Array.from(numbers, (number) => ({ number, when: NOT_STANDARD, handle })) : [];
    this.traps = [
      { number: SYS.bind, handle: (call) => this.#noteBind(call) },
      { number: SYS.connect, handle: (call) => this.#noteConnect(call, 1) },
      { number: SYS.sendto, when: [{ arg: 4, isSet: true }], handle: (call) => this.#noteConnect(call, 4) },
      { number: SYS.accept, handle: (call) => this.#followAccept(call) },
      { number: SYS.accept4, handle: (call) => this.#followAccept(call) },
      ...onEach(WRITE_CALLS, (call) => this.#noteWrite(call)),
      ...onEach(READ_CALLS.keys(), (call) => this.#followRead(call)),
    ];
  }

  /** Call this while the program sleeps. */
  survey(): Outside | undefined {
    if (this.#open.size === 0) return undefined;
    const held = new Set([...this.#processes].flatMap((process) => process.descriptors()).map(({ target }) => target));
    for (const socket of this.#open.keys()) if (!held.has(socket)) this.#open.delete(socket);
    const connections = [...this.#open.values()];
    const [first] = connections;
    if (!first) return undefined;
    return {
      reason: first.reason,
      requestAgeMs: uptimeMs() - Math.max(...connections.map(({ request }) => request?.at ?? -Infinity)),
      trafficAgeMs: uptimeMs() - Math.max(...connections.map(({ trafficAt }) => trafficAt)),
    };
  }

  #connectionOf(call: Call): Connection | undefined {
    return this.#open.size > 0 ? this.#open.get(call.process.targetOf(call.int(0))) : undefined;
  }

  #noteBind(call: Call): false {
    const address = readAddress(call, 1);
    if (address) this.#bound.add(address.name);
    return false;
  }

  #noteConnect(call: Call, arg: number): false {
    const address = readAddress(call, arg);
    if (!address || address.name === this.#ownSocket || this.#connectionOf(call)) return false;
    if (address.isLocal && this.#bound.has(address.name)) {
      if (call.number === SYS.connect) this.#expectedCount++;
      return false;
    }
    const reason = call.thread.describe(`has a connection to ${address.name}`);
    const request = { at: uptimeMs(), isWrite: false, answer: new Answer() };
    this.#open.set(call.process.targetOf(call.int(0)), { reason, isAccepted: false, request, trafficAt: request.at });
    return false;
  }

  #followAccept(call: Call): true {
    call.follow({}, (fd) => {
      if (fd < 0) return fd;
      if (this.#expectedCount > 0) {
        this.#expectedCount--;
        return fd;
      }
      const reason = call.thread.describe('has accepted a connection');
      this.#open.set(call.process.targetOf(fd), {
        reason,
        isAccepted: true,
        request: undefined,
        trafficAt: uptimeMs(),
      });
      return fd;
    });
    return true;
  }

  /** Only the first unanswered write counts, so a socket that is only written to, as a log's is, holds time once. */
  #noteWrite(call: Call): false {
    const connection = this.#connectionOf(call);
    if (!connection || connection.request?.isWrite) return false;
    connection.trafficAt = uptimeMs();
    if (!connection.isAccepted) connection.request = { at: connection.trafficAt, isWrite: true, answer: new Answer() };
    return false;
  }

  #followRead(call: Call): boolean {
    const connection = this.#connectionOf(call);
    if (!connection) return false;
    call.follow({}, (length) => {
      if (length < 0) return length;
      const bytes = PLAIN_READS.includes(call.number) ? call.process.read(call.word(1), length) : undefined;
      const isPartial = length > 0 && bytes && connection.request?.answer.add(bytes.toString('latin1')) === false;
      if (!isPartial) connection.request = undefined;
      connection.trafficAt = uptimeMs();
      return length;
    });
    return true;
  }
}
