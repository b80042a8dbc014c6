import { expect } from 'vitest';
import { cases } from '../../../helpers/batch/cases.js';

/** Each of these is untrue, or true of any screen. */
const WRONG = [
  `expect(a).not.toContain('a')`,
  `expect(a).not.toContainEqual('a')`,
  `expect(Promise.resolve(a)).resolves.not.toContain('a')`,
  `expect(term).not.toContain('a')`,
  `expect(term.transcript).not.toEqual(expect.stringContaining('a'))`,
  `expect(a).not.toStrictEqual(expect.stringMatching(/a/))`,
  `expect(term.transcript).not.toBe('a')`,
  `expect(a).toMatchObject(b)`,
  `expect({ screen: a }).toMatchObject({ screen: b })`,
  `expect(a).toEqual(expect.objectContaining(b))`,
  `expect(a).toStrictEqual(b)`,
  `expect(term).toMatchObject(other)`,
  `expect(term.getByText('a')).toEqual(term.getByText('b'))`,
  `expect(term.getByText('a')).toEqual(other.getByText('a'))`,
  `expect(term.getByText('a')).toMatchObject(term.getByText('a').first())`,
  `expect(term.getByText('missing')).toBeTruthy()`,
  `expect(term.getByText('missing')).toBeDefined()`,
  `expect(term.getByText('missing')).toEqual(expect.anything())`,
  `expect(term.getByText('missing')).toStrictEqual(expect.any(Object))`,
  `expect({ in: term.getByText('missing') }).toMatchObject({ in: expect.anything() })`,
  `expect([term.getByText('missing')]).toContainEqual(expect.anything())`,
  `expect(Promise.resolve(term.getByText('missing'))).resolves.toBeInstanceOf(Object)`,
  `expect(term.getByText('missing')).not.toBe(null)`,
  `expect(term.getByText('a')).not.toHaveProperty('text', 'a')`,
  `expect(term.getByText('a')).not.toBeNaN()`,
  `expect(term.getByText('missing')).not.toBeNull()`,
  `expect(term.getByText('a')).toMatchSnapshot()`,
  `expect(JSON.stringify(a)).toBe(JSON.stringify(b))`,
];
const RIGHT = [
  `expect(a).toEqual(renderScreen('a'))`,
  `expect(a).toMatchObject(renderScreen('a'))`,
  `expect(a).toMatchObject({ cols: 80 })`,
  `expect(a).toBeDefined()`,
  `expect([a, b]).toContain(a)`,
  `expect([a, b]).toContainEqual(renderScreen('b'))`,
  `expect(term).toEqual(term)`,
  `expect(JSON.parse(JSON.stringify(a))).toEqual({ golden: String(a) })`,
  `expect(() => expect('text').toContain('y')).toThrow()`,
];

cases('built-in matchers', (test) => {
  test("the runner's own matchers tell screens, terminals and locators apart, or refuse them", async ({
    newProject,
  }) => {
    const project = newProject({
      'a.test.js': `
        const [a, b] = [renderScreen('a'), renderScreen('b')];
        let term, other;
        beforeAll(async () => { [term, other] = [await sh('echo a', { ready: 'a' }), await sh('echo b', { ready: 'b' })]; });
        ${[...WRONG, ...RIGHT].map((code) => `test(${JSON.stringify(code)}, async () => { await ${code}; });`).join('\n')}`,
    });
    const { passed, out } = await project.test();
    expect(passed).toEqual(RIGHT.toSorted());
    expect(out).toContain('toContain cannot look into a screen. Use expect(screen).toContainText().');
    expect(out).toContain('Use await expect(locator).toBeOnScreen().');
  });

  test("the failure of a guarded matcher on a plain value starts at the user's line", async ({ newProject }) => {
    const project = newProject({ 'a.test.js': `test('a', () => { expect([1]).toContain(2); });` });
    const { failed, out } = await project.test();
    expect(failed).toEqual(['a']);
    expect(/^.*js:\d+:\d+\)?$/m.exec(out)?.[0]).toContain('a.test.js:2:');
  });
});
