// Without `aroundEach`, which came with Vitest 4.1, nothing tells which of several concurrent tests a hook runs for.
import type { TestContext } from 'vitest';
import { unsupported } from '../../../src/support/errors.js';
import { shared } from '../../../src/support/shared.js';

const running = shared('concurrent tests', () => new Set<object>());

export function noteConcurrentTest({ task, onTestFinished }: Pick<TestContext, 'task' | 'onTestFinished'>): void {
  running.add(task);
  onTestFinished(() => void running.delete(task));
}

export function assertTestIsKnown(): void {
  if (running.size === 0) return;
  throw unsupported(
    'A terminal or a golden in a hook or a fixture of a concurrent test needs aroundEach, and so Vitest 4.1 or later. Move it into the test.',
  );
}
