import {
  type ComponentType,
  createElement,
  isValidElement,
  type ReactElement,
  type ReactNode,
  useLayoutEffect,
} from 'react';
import type { Session } from '../../session/session.js';
import { withMountDefaults } from '../../session/state/options.js';
import { required } from '../../support/collections.js';
import { atCallSite } from '../../support/errors.js';
import { isRecord, rule, type Rules } from '../../support/validate.js';
import { MOUNT_RULES, MountedTerminal, mountOn, type MountOptions } from '../mount/mount.js';
import type { StreamBackend } from '../mount/stream-backend.js';
import { type InkRenderOptions, InkTree } from './tree.js';

/** The settings of a terminal for an Ink component. */
export interface InkOptions extends MountOptions {
  /** Options for Ink's own `render`, such as `exitOnCtrlC`. */
  readonly ink?: InkRenderOptions;
  /** A component to put around the element, such as the providers that it needs. */
  readonly wrapper?: ComponentType<{ children: ReactNode }>;
}

/** The settings of a terminal for a hook. */
export interface HookOptions<Props> extends InkOptions {
  /** The props for the first render. */
  readonly initialProps?: Props;
}

const assertElement = rule('an element, such as <App />', isValidElement);
const assertComponent = rule(
  'a component',
  (value) => typeof value === 'function' || (isRecord(value) && !isValidElement(value)),
);

const INK_RULES: Rules<InkOptions> = { ...MOUNT_RULES, ink: rule('an object', isRecord), wrapper: assertComponent };

/** What a terminal can do to its tree. */
interface TreeControls {
  show(element: ReactElement): void;
  unmount(): void;
}

/** An Ink tree that runs inside the test's own process. `Next` is the argument of `rerender`. */
export class InkTerminal<Next = ReactElement> extends MountedTerminal {
  readonly #tree: TreeControls;
  readonly #elementOf: (next: Next) => ReactElement;

  /** @internal */
  constructor(session: Session, backend: StreamBackend, tree: TreeControls, elementOf: (next: Next) => ReactElement) {
    super(session, backend);
    this.#tree = tree;
    this.#elementOf = elementOf;
  }

  /**
   * Replaces the element, as a change of props does. For a hook, pass its new props.
   * @example await ink.rerender(createElement(Menu, { disabled: true }));
   */
  rerender(next: Next): Promise<void> {
    return atCallSite(() => {
      const element = this.#elementOf(next);
      assertElement(element, 'The argument of rerender');
      return this.runInside('rerender()', () => this.#tree.show(element));
    });
  }

  /**
   * Unmounts the component. The terminal exits, and keeps its last screen.
   * @example await ink.unmount();
   */
  unmount(): Promise<void> {
    return atCallSite(() =>
      this.session.isOver ? undefined : this.runInside('unmount()', () => this.#tree.unmount()),
    );
  }
}

/** A hook in a terminal of its own. */
export interface HookTerminal<Value, Props> extends InkTerminal<Props> {
  /** What the hook returned in its last render. */
  readonly current: Value;
}

function mountTree<Next>(
  name: string,
  first: Next,
  elementOf: (next: Next) => ReactElement,
  { ink, wrapper, ...options }: InkOptions,
): Promise<InkTerminal<Next>> {
  let tree: InkTree | undefined;
  const controls: TreeControls = {
    show: (element) => required(tree).show(wrapper ? createElement(wrapper, { children: element }) : element),
    unmount: () => required(tree).unmount(),
  };
  const setup = {
    command: name,
    options: { echo: false, ...options },
    grows: options.rows === undefined,
    isBlankOnPurpose: () => tree?.isEmpty ?? false,
  };
  const create = (session: Session, backend: StreamBackend): InkTerminal<Next> =>
    new InkTerminal(session, backend, controls, elementOf);
  return mountOn(setup, create, (io, backend) => {
    tree = new InkTree(io, ink, backend);
    controls.show(elementOf(first));
    return tree.exited;
  });
}

function nameOf({ type }: ReactElement): string {
  const { displayName, name } = type as { displayName?: string; name?: string };
  return displayName || name || 'component';
}

/**
 * Renders an Ink component inside the test's own process, on a terminal. Without `rows`, the screen grows to fit the
 * whole component.
 *
 * @example
 * const term = await render(<Menu onPick={onPick} />, { cols: 40, rows: 8 });
 * await term.press('Down', 'Enter');
 * expect(onPick).toHaveBeenCalledWith('Test');
 */
export function render(element: ReactElement, options?: InkOptions): Promise<InkTerminal> {
  return atCallSite(() => {
    assertElement(element, 'The first argument of render');
    return mountTree(nameOf(element), element, (next) => next, withMountDefaults(options, INK_RULES, 'render'));
  });
}

/**
 * Runs a hook in a component that shows nothing. The terminal has the hook's latest value as `current`.
 *
 * @example
 * const hook = await renderHook(() => useSelection(items));
 * await hook.press('Down');
 * expect(hook.current.index).toBe(1);
 */
export function renderHook<Value, Props = void>(
  useValue: (props: Props) => Value,
  options?: HookOptions<Props>,
): Promise<HookTerminal<Value, Props>> {
  return atCallSite(async () => {
    rule('a function that calls the hook', (value) => typeof value === 'function')(
      useValue,
      'The first argument of renderHook',
    );
    const rules: Rules<HookOptions<Props>> = { ...INK_RULES, initialProps: () => {} };
    const { initialProps, ...settings } = withMountDefaults(options, rules, 'renderHook');
    let current: Value;
    function Hook({ props }: { props: Props }): null {
      const value = useValue(props);
      useLayoutEffect(() => {
        current = value;
      });
      return null;
    }
    const elementOf = (props: Props): ReactElement => createElement(Hook, { props });
    const terminal = await mountTree('hook', initialProps as Props, elementOf, settings);
    return Object.defineProperty(terminal, 'current', { get: () => current }) as HookTerminal<Value, Props>;
  });
}
