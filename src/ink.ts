// The only file that loads Ink and React.
import { performance, type PerformanceMeasure } from 'node:perf_hooks';
import { Box, type DOMElement, type Instance, render as renderInk, type RenderOptions } from 'ink';
import { Component, createElement, Fragment, isValidElement, type ReactElement, type ReactNode } from 'react';
import type { ComponentScope } from './program/streams/component-scope.js';
import type { StreamBackend, TerminalIo } from './program/streams/stream-backend.js';
import './listeners.js';
import { MOUNT_RULES, type MountOptions, withMountDefaults } from './session/options.js';
import type { Session } from './session/session.js';
import { atCallSite } from './support/errors.js';
import { required } from './support/required.js';
import { isRecord, rule, type Rules } from './support/validate.js';
import { MountedTerminal, mountOn } from './terminal/mount.js';

/** The settings of a terminal for an Ink component. */
export interface InkOptions extends MountOptions {
  /** Options for Ink's own `render`, such as `exitOnCtrlC`. */
  readonly ink?: Omit<RenderOptions, 'stdin' | 'stdout' | 'stderr' | 'debug'>;
}

const INK_RULES: Rules<InkOptions> = { ...MOUNT_RULES, ink: rule('an object', isRecord) };

interface BoundaryProps {
  readonly onError: (error: unknown) => void;
  readonly children?: ReactNode;
}

/** Takes an error before Ink can paint it, so that it fails the test and never becomes a golden. */
class Boundary extends Component<BoundaryProps, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}

/** Ink paints at most 30 times a second, on a timer that fake timers freeze. Ink 5 has no `maxFps`. */
function paintAtOnce(box: DOMElement | null, scope: ComponentScope): void {
  const root = box?.parentNode;
  if (!root?.onImmediateRender) return;
  (root.onRender as { cancel?(): void } | undefined)?.cancel?.();
  const paint = root.onImmediateRender;
  // Each paint goes through one more throttle, which lets it pass at once but still sets a timer.
  root.onRender = () => scope.runUnwatched(paint);
}

/** React's development build records each render for a profiler, and Node keeps those records for ever. */
function clearReactMeasures(): void {
  const measures = performance.getEntriesByType('measure') as PerformanceMeasure[];
  const names = measures.filter(({ detail }) => isRecord(detail) && 'devtools' in detail).map(({ name }) => name);
  for (const name of new Set(names)) performance.clearMeasures(name);
}

const assertElement = rule('an element, such as <App />', isValidElement);

/** One tree of Ink's on a terminal's streams. */
class InkTree {
  readonly #instance: Instance;
  readonly #onError: BoundaryProps['onError'];
  readonly exited: Promise<unknown>;

  constructor({ stdin, stdout, stderr, signal }: TerminalIo, options: InkOptions['ink'], backend: StreamBackend) {
    this.#onError = (error) => backend.fail(error);
    // Ink notices an exit only once it has been asked to wait for one, so the component comes after that.
    const probe = createElement(Box, {
      ref: (box: DOMElement | null) => paintAtOnce(box, backend.probe),
      display: 'none',
    });
    this.#instance = renderInk(createElement(Fragment, null, probe), {
      patchConsole: false,
      maxFps: 0,
      ...options,
      stdin,
      stdout,
      stderr,
    });
    this.exited = this.#instance.waitUntilExit();
    signal.addEventListener('abort', () => {
      this.unmount();
      clearReactMeasures();
    });
  }

  show(element: ReactElement): void {
    this.#instance.rerender(createElement(Boundary, { onError: this.#onError }, element));
  }

  unmount(): void {
    this.#instance.unmount();
  }
}

/** An Ink component that runs inside the test's own process. */
export class InkTerminal extends MountedTerminal {
  readonly #change: (label: string, change: (tree: InkTree) => void) => Promise<void>;

  /** @internal */
  constructor(session: Session, backend: StreamBackend, tree: () => InkTree) {
    super(session, backend);
    this.#change = (label, change) =>
      this.inputQueue.send(label, [() => void backend.probe.schedule(() => change(tree()))]);
  }

  /**
   * Renders another element in its place, as a change of props does.
   * @example await ink.rerender(createElement(Menu, { disabled: true }));
   */
  rerender(element: ReactElement): Promise<void> {
    return atCallSite(() => {
      assertElement(element, 'The argument of rerender');
      return this.#change('rerender()', (tree) => tree.show(element));
    });
  }

  /**
   * Unmounts the component. The terminal exits, and keeps its last screen.
   * @example await ink.unmount();
   */
  unmount(): Promise<void> {
    return atCallSite(() => (this.session.isOver ? undefined : this.#change('unmount()', (tree) => tree.unmount())));
  }
}

function nameOf({ type }: ReactElement): string {
  const { displayName, name } = type as { displayName?: string; name?: string };
  return displayName || name || 'component';
}

/**
 * Renders an Ink component inside the test's own process, on a terminal. Without `rows`, the screen grows to hold all of it.
 *
 * @example
 * const term = await render(<Menu onPick={onPick} />, { cols: 40, rows: 8 });
 * await term.press('Down', 'Enter');
 * expect(onPick).toHaveBeenCalledWith('Test');
 */
export function render(element: ReactElement, options?: InkOptions): Promise<InkTerminal> {
  return atCallSite(() => {
    assertElement(element, 'The first argument of render');
    const { ink, ...settings } = withMountDefaults(options, INK_RULES, 'render');
    let tree: InkTree | undefined;
    const create = (session: Session, backend: StreamBackend): InkTerminal =>
      new InkTerminal(session, backend, () => required(tree));
    const setup = { command: nameOf(element), options: settings, grows: settings.rows === undefined };
    return mountOn(setup, create, (io, backend) => {
      tree = new InkTree(io, ink, backend);
      tree.show(element);
      return tree.exited;
    });
  });
}
