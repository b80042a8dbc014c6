// A traced program, as the test's thread sees it. This side decides what time it is.
import type { Confinement, Forked, Supervisor } from '../../process/pty/supervisor.js';
import { deferred } from '../../support/clock.js';
import { unsupported } from '../../support/errors.js';
import { type Notice, type Position, type Report, type Settings, timeAt, uptimeMs } from './messages.js';
import { type TracerClient, TracerThread } from './tracer-thread.js';

export class TracedProgram implements Supervisor, TracerClient {
  /** Why the program runs without the tracer, if it does. */
  refusal: string | undefined;
  readonly #settings: Settings;
  /** The option for which the program is traced. */
  readonly #option: string;
  readonly #thread: TracerThread = TracerThread.shared;
  readonly #id: number = this.#thread.join(this);
  readonly #attachment = deferred<Confinement | undefined>();
  readonly #questions: ((report: Report | undefined) => void)[] = [];
  #position: Position;
  #state: 'new' | 'traced' | 'let go' | 'released' = 'new';
  #onFault: ((error: Error) => void) | undefined;

  constructor(settings: Settings, option: 'clock' | 'seed' | 'fastForward') {
    this.#settings = settings;
    this.#option = option;
    this.#position = { aheadMs: settings.startTime === undefined ? 0 : -Infinity, floorMs: 0 };
  }

  get nowMs(): number {
    return timeAt(this.#position);
  }

  get standsStill(): boolean {
    return this.#position.aheadMs === -Infinity;
  }

  async attach(forked: Forked, onFault: (error: Error) => void): Promise<Confinement | undefined> {
    this.#onFault = onFault;
    this.#thread.send(this.#id, { name: 'attach', forked, settings: this.#settings });
    const confinement = await this.#attachment.promise;
    if (confinement || this.#option === 'fastForward') return confinement;
    throw new Error(`${this.#option} cannot work, since ${this.refusal}.`);
  }

  /** Resolves once the program sleeps, or has worked for a few milliseconds. An untraced program gives no report. */
  report(): Promise<Report | undefined> {
    if (this.#state === 'new' || this.#state === 'released') return Promise.resolve(undefined);
    this.#thread.send(this.#id, { name: 'report' });
    return this.#thread.keepAliveFor(new Promise((resolve) => this.#questions.push(resolve)));
  }

  async mayWakeWithin(ms: number): Promise<boolean> {
    const report = await this.report();
    return report !== undefined && (!report.isAsleep || report.nextTimerMs <= this.nowMs + ms);
  }

  /** Moves time that flows forward to `timeMs`. */
  skipTo(timeMs: number): void {
    if (timeMs > this.nowMs) this.#move({ aheadMs: timeMs - uptimeMs(), floorMs: timeMs });
  }

  /** Stops time that flows, for that much real time. */
  holdFor(ms: number): void {
    const { nowMs } = this;
    this.#move({ aheadMs: nowMs - uptimeMs() - ms, floorMs: nowMs });
  }

  /** Moves a clock that stands still, and runs the first timer that is then due. */
  stepTo(timeMs: number): void {
    this.#move({ aheadMs: -Infinity, floorMs: timeMs });
  }

  /** Resolves once the program's clocks show a microsecond more. Its timers stay where they are. */
  async nudge(): Promise<void> {
    if (this.#state !== 'traced') return;
    this.#thread.send(this.#id, { name: 'nudge' });
    await this.report();
  }

  /** Lets time flow again, if it is held or stands still. */
  resume(): void {
    const { aheadMs, floorMs } = this.#position;
    if (uptimeMs() + aheadMs < floorMs) this.holdFor(0);
  }

  letGo(): void {
    this.resume();
    if (this.#state === 'traced') this.#state = 'let go';
  }

  release(): void {
    if (this.#state === 'released') return;
    this.#state = 'released';
    this.#thread.leave(this.#id);
    for (const answer of this.#questions.splice(0)) answer(undefined);
  }

  /** Fails the test, and ends the program. */
  fail(reason: string): void {
    const remedy =
      this.#option === 'fastForward' ? 'Pass fastForward: false for it.' : `Test it without ${this.#option}.`;
    this.#onFault?.(unsupported(`${this.#option} cannot work for this program. ${reason} ${remedy}`));
    this.#onFault = undefined;
  }

  onNotice(notice: Notice): void {
    if (notice.name === 'report') this.#questions.shift()?.(notice.report);
    if (notice.name === 'fault') this.fail(notice.reason);
    if (notice.name === 'refused') this.#refuse(notice.reason);
    if (notice.name !== 'attached' || this.#state !== 'new') return;
    this.#state = 'traced';
    this.#attachment.resolve(notice.confinement);
  }

  onLoss(reason: string): void {
    if (this.#state === 'new') this.#refuse(`its tracer does not start: ${reason}`);
    else this.fail(`The tracer has failed: ${reason}.`);
    this.release();
  }

  #refuse(reason: string): void {
    this.refusal = reason;
    this.#attachment.resolve(undefined);
  }

  #move(position: Position): void {
    if (this.#state !== 'traced') return;
    this.#position = position;
    this.#thread.send(this.#id, { name: 'move', position });
  }
}
