import { type DOMElement, type Instance, render as renderInk, type RenderOptions } from 'ink';
import { Component, createElement, type ReactElement, type ReactNode, version } from 'react';
import { type Shape, withShape } from '../../support/shape.js';
import type { ComponentScope } from '../mount/component-scope.js';
import { borrowRunningCode, type Owner, takeOverTask } from '../mount/origin.js';
import { assertReactTasksAreBound } from '../mount/react-tasks.js';
import type { StreamBackend, TerminalIo } from '../mount/stream-backend.js';
import { skipOwnerStacks } from './owner-stacks.js';

interface BoundaryProps {
  readonly owner: StreamBackend;
  readonly children?: ReactNode;
}

/** Before it renders one tree, React 18 runs the effects that another has left pending. */
const RUNS_EFFECTS_OF_OTHER_TREES = version.startsWith('18.');

const YOGA_DISPLAY_NONE = 1;

interface Fiber {
  readonly return: Fiber | null;
  readonly stateNode: unknown;
}

interface FiberRoot {
  current: unknown;
  /** The root of Ink's own tree. */
  readonly containerInfo?: unknown;
  /** React 18 lacks this callback, and throws the error instead. */
  onUncaughtError?: (error: unknown) => void;
}

function fiberRootOf(instance: Component): FiberRoot {
  let { _reactInternals: fiber } = withShape<{ _reactInternals: Fiber }>(
    instance,
    { _reactInternals: 'object' },
    'React',
  );
  while (fiber.return) fiber = fiber.return;
  return withShape<Pick<FiberRoot, 'current'>>(fiber.stateNode, { current: 'object' }, 'React');
}

/**
 * React works on a tree in a task that other code may have scheduled: another mount, or the test when it changes a
 * store. React reads `current` on the tree's root before each piece of work, so this getter assigns the rest of the
 * task to this mount.
 */
function claimWorkOnTree(root: FiberRoot, owner: Owner): void {
  let { current } = root;
  Object.defineProperty(root, 'current', {
    get() {
      takeOverTask(owner);
      if (RUNS_EFFECTS_OF_OTHER_TREES) borrowRunningCode(owner);
      return current;
    },
    set(next) {
      current = next;
    },
  });
}

/** Catches an error before Ink can paint it, so that it fails the test and never becomes a golden. */
class Boundary extends Component<BoundaryProps, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.owner.fail(error);
  }

  override componentDidMount(): void {
    const { owner } = this.props;
    const root = fiberRootOf(this);
    claimWorkOnTree(root, owner);
    // This boundary unmounts with the tree, and Ink would then swallow errors from an effect's cleanup.
    root.onUncaughtError = (error) => owner.failEvenIfClosing(error);
  }

  override render(): ReactNode {
    return this.state.hasFailed ? null : this.props.children;
  }
}

type Root = DOMElement & Required<Pick<DOMElement, 'onRender' | 'onImmediateRender'>>;

const ROOT_SHAPE: Shape<Root> = { onRender: 'function', onImmediateRender: 'function', childNodes: 'object' };

/** Shows nothing. A ref would find the root only after the first paint, whose throttle sets a timer to wait for. */
class RootFinder extends Component<{ readonly onFind: (root: Root) => void }> {
  override render(): ReactNode {
    this.props.onFind(withShape(fiberRootOf(this).containerInfo, ROOT_SHAPE, 'Ink'));
    return null;
  }
}

/** Removes Ink's limit of 30 paints a second, whose timer fake timers would freeze. Ink 5 has no `maxFps`. */
function paintAtOnce(root: Root, scope: ComponentScope): void {
  const paint = root.onImmediateRender;
  // Each paint goes through a second throttle, which does not delay it but still sets a timer.
  root.onRender = () => scope.runUnwatched(paint);
}

const hasText = (node: DOMElement['childNodes'][number]): boolean =>
  'nodeValue' in node ? node.nodeValue.trim() !== '' : node.childNodes.some(hasText);

/** Options for Ink's own `render`. */
export type InkRenderOptions = Omit<RenderOptions, 'stdin' | 'stdout' | 'stderr' | 'debug'>;

/** One Ink tree, rendered to a terminal's streams. */
export class InkTree {
  readonly exited: Promise<unknown>;
  readonly #instance: Instance;
  readonly #owner: StreamBackend;
  #root: DOMElement | undefined;

  constructor(
    { stdin, stdout, stderr, signal }: TerminalIo,
    options: InkRenderOptions | undefined,
    backend: StreamBackend,
  ) {
    assertReactTasksAreBound();
    skipOwnerStacks();
    this.#owner = backend;
    const onFind = (root: Root): void => {
      this.#root = root;
      paintAtOnce(root, backend.probe);
    };
    // Ink notices an exit only after `waitUntilExit` is called, so the real component is rendered after that call.
    const empty = createElement(Boundary, { owner: backend }, createElement(RootFinder, { onFind }));
    this.#instance = renderInk(empty, { maxFps: 0, ...options, stdin, stdout, stderr });
    if (RUNS_EFFECTS_OF_OTHER_TREES) borrowRunningCode(backend);
    this.exited = this.#instance.waitUntilExit();
    signal.addEventListener('abort', () => {
      // Ink paints once more as it unmounts, which nobody sees after a close. An empty tree is quick to paint.
      this.#root?.yogaNode?.setDisplay(YOGA_DISPLAY_NONE);
      this.#root?.onRender?.();
      this.unmount();
    });
  }

  /** Whether the tree has been rendered, and holds no text. */
  get isEmpty(): boolean {
    return this.#root !== undefined && !hasText(this.#root);
  }

  show(element: ReactElement): void {
    this.#instance.rerender(createElement(Boundary, { owner: this.#owner }, element));
  }

  unmount(): void {
    this.#instance.unmount();
  }
}
