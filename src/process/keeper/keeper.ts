// The Node side of keeper.pl: sends it orders and reads its reports.
import { AsyncResource } from 'node:async_hooks';
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { PipedStream } from '../../screen/cells/content.js';
import { deferred, resolvesWithin } from '../../support/clock.js';
import { required } from '../../support/collections.js';
import { type ExitStatus, signalName } from '../../support/exit-status.js';
import { packageFile } from '../../support/package.js';
import { systemPath } from '../../support/platform.js';
import type { Member, Processes } from '../cleanup/cleanup.js';
import type { Root } from '../linux/linux-process-tree.js';
import type { PtyOptions } from '../pty/pty.js';
import type { Forked } from '../pty/supervisor.js';
import { decoding, encode, type Field } from './messages.js';
import { factsForKeeper, lineSettingsOf, THIS_SYSTEM, windowSize } from './system.js';

export interface Start extends Root {
  /** The path of the program's side of the terminal. */
  readonly device: string;
}

/** A program for the keeper to run, and the callbacks for its reports. */
export interface Job extends Pick<
  PtyOptions,
  'tag' | 'folders' | 'command' | 'args' | 'cwd' | 'env' | 'cols' | 'rows' | 'stdin' | 'onFork' | 'onStopOrContinue'
> {
  readonly pipedStreams: readonly PipedStream[];
  /** Whether it is known that the program has no process beside its own. */
  isProgramAlone(): boolean;
  onStart(start: Start): void;
  onPipedOutput(stream: PipedStream, bytes: Buffer): void;
  onExit(status: ExitStatus, hasChangedSettings: boolean): void;
  /** The program could not be started, or the keeper died while it was running. */
  onFailure(error: Error): void;
}

/** What the keeper ends or removes if this process dies. */
export type Watched = 'folder' | 'process';

const CHANNEL_FD = 3;
const INPUT_FD = 4;
/** A keeper that takes this long to answer may have been stopped by a signal. */
const LATE_ANSWER_MS = 500;

function statusOf(waitStatus: number): ExitStatus {
  const signal = waitStatus & 0x7f;
  return Object.freeze(signal ? { code: null, signal: signalName(signal) } : { code: waitStatus >> 8, signal: null });
}

function membersIn(fields: readonly string[]): Member[] {
  return fields.flatMap((pid, index) => (index % 2 === 0 ? [{ pid: Number(pid), started: fields[index + 1] }] : []));
}

/**
 * One keeper.pl process. Without a terminal, it looks after what it is told to watch, and the processes with its tag.
 * It keeps the Node process alive only while its job runs or an answer is pending.
 */
export class Keeper implements Processes {
  readonly #perl: string;
  readonly #child: ChildProcess;
  readonly #channel: Socket | undefined;
  readonly #input: Socket | undefined;
  /** The keeper answers in the order of the questions. */
  readonly #questions: ((fields: string[]) => void)[] = [];
  #runningJob: Job | undefined;
  #job: Job | undefined;
  /** The async context of the job, since a keeper may be older than the test whose program it runs. */
  #contextOfJob: AsyncResource | undefined;
  #tag: string = '';
  /** If this keeper is killed, a new one finds the processes by their tag. */
  #successor: Keeper | undefined;
  #isAlone: boolean = false;
  #hasGone: boolean = false;
  #wasKilled: boolean = false;

  /** `master` is the descriptor of a new PTY. This process still owns it. */
  constructor(perl: string, master?: number) {
    const child = spawn(perl, [packageFile('dist', 'keeper.pl')], {
      cwd: '/',
      env: { PATH: systemPath(), HOME: process.env.HOME, LC_ALL: 'C', TZ: 'UTC' },
      detached: true,
      stdio: [master ?? 'ignore', 'ignore', 'ignore', 'pipe', master === undefined ? 'ignore' : 'pipe'],
    });
    child.on('error', (error) => this.#noteGone(error)).unref();
    this.#perl = perl;
    this.#child = child;
    if (child.pid === undefined) return;
    const receive = decoding((fields) => this.#receive(fields));
    this.#channel = (child.stdio[CHANNEL_FD] as Socket).on('error', () => {}).unref();
    this.#channel.on('data', (chunk: Buffer) => this.#inContext(() => receive(chunk)));
    this.#channel.on('close', () => this.#noteGone(new Error('The process that keeps its terminal was killed.')));
    this.#input = (child.stdio[INPUT_FD] as Socket | null)?.on('error', () => {}).unref();
  }

  /** Whether the program has ended, and is known to have left no process. */
  get isAlone(): boolean {
    return this.#isAlone;
  }

  /** Whether the keeper exited without being told to. */
  get wasKilled(): boolean {
    return this.#wasKilled;
  }

  /** Sends the tag that identifies the keeper's processes. Without a job, call this before any query. */
  setUp(tag: string): void {
    this.#tag = tag;
    this.#order('set up', tag, ...factsForKeeper());
  }

  run(job: Job): void {
    this.#job = job;
    this.#runningJob = job;
    this.#contextOfJob = new AsyncResource('ttysnap');
    const { command, args, cwd, env, cols, rows, stdin, pipedStreams } = job;
    const piped = stdin === undefined ? pipedStreams : ['stdin', ...pipedStreams];
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const settings = lineSettingsOf(required(THIS_SYSTEM));
    // Send the orders in one write, so that the keeper wakes only once.
    this.#channel?.cork();
    this.setUp(job.tag);
    for (const folder of job.folders) this.watch('folder', folder);
    const isGated = job.onFork ? 1 : 0;
    this.#order('start', windowSize(cols, rows), settings, piped, isGated, cwd, variables, command, ...args);
    this.#channel?.uncork();
    if (stdin !== undefined) this.#input?.end(stdin);
    this.#holdProcessIfNeeded();
  }

  watch(kind: Watched, name: string | number): void {
    this.#order('watch', kind, name);
  }

  unwatch(kind: Watched, name: string | number): void {
    this.#order('unwatch', kind, name);
  }

  /** Delivers all output written to the pipes so far. Returns whether a process still has one of them open. */
  async flushPipes(): Promise<boolean> {
    return (await this.#ask('flush')).length > 0;
  }

  /** The terminal's `struct termios`. Unlike `stty`, this starts no process. */
  async readTermios(): Promise<Buffer | undefined> {
    const [hex] = await this.#ask('settings');
    return hex ? Buffer.from(hex, 'hex') : undefined;
  }

  /** Closes the pipes. A process that writes to them afterwards gets SIGPIPE. */
  dropPipes(): void {
    this.#input?.destroy();
    if (!this.#isAlone) this.#order('drop pipes');
  }

  async list(): Promise<Member[]> {
    return this.#askForMembers('list');
  }

  async hangUp(): Promise<Member[]> {
    return this.#askForMembers('hang up', this.#runningJob?.isProgramAlone() ? 1 : 0);
  }

  async kill(): Promise<Member[]> {
    return this.#askForMembers('kill');
  }

  /** Tells the keeper to exit without ending processes or removing folders. */
  quit(): void {
    this.#successor?.quit();
    this.#order('quit');
    this.#runningJob = undefined;
    this.#noteGone();
  }

  #inContext(action: () => void): void {
    if (this.#contextOfJob) this.#contextOfJob.runInAsyncScope(action);
    else action();
  }

  #order(...fields: Field[]): void {
    if (!this.#hasGone) this.#channel?.write(encode(fields));
  }

  async #ask(...question: Field[]): Promise<string[]> {
    if (this.#hasGone || this.#isAlone) return [];
    const answer = deferred<string[]>();
    this.#questions.push(answer.resolve);
    this.#order(...question);
    this.#holdProcessIfNeeded();
    while (!(await resolvesWithin(answer.promise, LATE_ANSWER_MS))) this.#child.kill('SIGCONT');
    return answer.promise;
  }

  async #askForMembers(...question: Field[]): Promise<Member[]> {
    const answer = await this.#ask(...question);
    if (!this.#wasKilled) return membersIn(answer);
    if (!this.#successor) {
      this.#successor = new Keeper(this.#perl);
      this.#successor.setUp(this.#tag);
    }
    return membersIn(await this.#successor.#ask(...question));
  }

  #holdProcessIfNeeded(): void {
    if (this.#runningJob || this.#questions.length > 0) this.#channel?.ref();
    else this.#channel?.unref();
  }

  #receive([kindField, ...fields]: Buffer[]): void {
    const kind = String(kindField);
    if (kind === 'output') return this.#job?.onPipedOutput(String(fields[0]) as PipedStream, required(fields[1]));
    const words = fields.map(String);
    const [first = '', second = '', third] = words;
    if (kind === 'answer') this.#questions.shift()?.(words);
    if (kind === 'forked') {
      void this.#openGate({ pid: Number(first), device: second, feederPid: Number(third) || undefined });
    }
    if (kind === 'started') {
      this.#runningJob?.onStart({
        keeperPid: required(this.#child.pid),
        pid: Number(first),
        device: second,
        adopts: third === '1',
      });
    }
    if (kind === 'stopped' || kind === 'continued') this.#runningJob?.onStopOrContinue(kind === 'stopped');
    if (kind === 'failed') this.#takeJob()?.onFailure(new Error(`${first.trim()}.`));
    if (kind === 'exited') {
      this.#isAlone = third === '1';
      this.#takeJob()?.onExit(statusOf(Number(first)), second === '1');
    }
    this.#holdProcessIfNeeded();
  }

  async #openGate(forked: Forked): Promise<void> {
    try {
      const confinement = await this.#runningJob?.onFork?.(forked);
      this.#order('go', confinement?.filter ?? '', confinement?.hasFixedAddresses ? 1 : 0);
    } catch (error) {
      this.#order('go');
      this.#takeJob()?.onFailure(error as Error);
    }
  }

  #takeJob(): Job | undefined {
    const job = this.#runningJob;
    this.#runningJob = undefined;
    return job;
  }

  #noteGone(cause?: Error): void {
    if (this.#hasGone) return;
    this.#hasGone = true;
    this.#wasKilled = cause !== undefined;
    this.#input?.destroy();
    this.#channel?.destroySoon();
    for (const answer of this.#questions.splice(0)) answer([]);
    if (cause) this.#inContext(() => this.#takeJob()?.onFailure(cause));
    this.#holdProcessIfNeeded();
  }
}
