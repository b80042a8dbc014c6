// On a busy machine, the program's answers come late. Its timers must be seen all the same.
import { expect, test } from 'vitest';
import { NodeProbe } from '../../../src/addons/node/node-probe.js';
import { now } from '../../../src/support/clock.js';

const noAnswer = () => undefined;
const oldAnswer = () => ({ askedAt: now() - 1000 });
const answer = () => ({ askedAt: now(), timeoutMs: 600 });

const linkWith = (answers) => ({ report: async () => answers.shift()?.() });
const system = (state) => ({ sample: async () => ({ state }) });
const supervisor = (isAtWork) => ({ mayWakeWithin: async () => isAtWork });

test('the answer to an earlier question does not hide a timer', async () => {
  const probe = new NodeProbe(linkWith([oldAnswer, answer]), system('unknown'), undefined);
  expect(await probe.nextTimeoutMs()).toBe(600);
});

test.each([
  ['computes', system('busy'), undefined],
  ['waits for its tracer', system('unknown'), supervisor(true)],
])('a program that %s gets time to answer', async (_, systemProbe, tracer) => {
  const probe = new NodeProbe(linkWith([noAnswer, noAnswer, noAnswer, answer]), systemProbe, tracer);
  expect(await probe.nextTimeoutMs()).toBe(600);
});

test('a program that is blocked is not waited for', async () => {
  const probe = new NodeProbe(linkWith([noAnswer, noAnswer, answer]), system('unknown'), supervisor(false));
  expect(await probe.nextTimeoutMs()).toBeUndefined();
});
