import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { modules, Project, RunnerProject, RUNNERS } from '../../helpers/project.js';

const USE = `
  import { renderScreen, spawnShell, spawnTerminal, type Key, type Screen } from 'ttysnap';
  import { claude, launchAgent } from 'ttysnap/agent';
  import { serve } from 'ttysnap/dashboard';
  import { matchers } from 'ttysnap/matchers';
  import { screenSerializer } from 'ttysnap/serializers';
  type Exactly<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;
  export async function use() {
    const [screen, term]: [Screen, Awaited<ReturnType<typeof spawnTerminal>>] = [renderScreen('a'), await spawnShell('sh')];
    const now = expect(screen).not.toContainText('a');
    const later = expect(term).toMatchScreenSnapshot({ mask: /a/ });
    const agent = expect(await launchAgent(claude)).toMatchScreen('a');
    const checks: [Exactly<typeof now, void>, Exactly<typeof later, Promise<void>>, Exactly<typeof agent, Promise<void>>] = [true, true, true];
    const key: Key = 'Ctrl+Shift+F5';
    // @ts-expect-error
    await expect(term).toHaveMode('nope');
    expect(null as unknown as HTMLElement).toBeVisible();
    expect.addSnapshotSerializer(screenSerializer);
    expect.extend(matchers);
    return [checks, key, serve];
  }`;

const FILES = {
  vitest: {
    'a.mts': `import 'ttysnap/vitest'; import '@testing-library/jest-dom/vitest'; import { expect } from 'vitest'; ${USE}`,
  },
  jest: {
    'globals.cts': `import 'ttysnap/jest'; import '@testing-library/jest-dom'; ${USE}`,
    'imported.mts': `import 'ttysnap/jest'; import { expect } from '@jest/globals'; ${USE.replace(/.*toBeVisible.*/, '')}`,
  },
};

describe.each(RUNNERS)('%s', (runner) => {
  test.each(Object.entries(FILES[runner]))(
    'in %s, the types say which matchers must be awaited',
    async (name, source) => {
      const compilerOptions = {
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        module: 'nodenext',
        target: 'esnext',
        types: name === 'globals.cts' ? ['jest', 'node'] : ['node'],
      };
      // jest-dom's own types are for Vitest 4.
      const code =
        runner === 'vitest' && process.env.TTYSNAP_TEST_RUNNERS ? source.replace(/.*toBeVisible.*/, '') : source;
      const project = new Project({ [name]: code, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
      expect(await project.node(join(modules, 'typescript/bin/tsc'))).toMatchObject({ code: 0, out: '' });
    },
  );

  test('it works in a jsdom environment, beside jest-dom', async () => {
    const load =
      runner === 'vitest'
        ? "expect.extend(await import('@testing-library/jest-dom/matchers'));"
        : "require('@testing-library/jest-dom');";
    const body = `${load}
      test('both', async () => {
        expect(document.body).toBeVisible();
        const term = await sh('echo hi; cat');
        await term.waitFor('hi');
        await term.type('日');
        await expect(term).toMatchScreenSnapshot({ after: '日' });
        await expect(term.waitFor('x', { timeout: 10 })).rejects.toThrow('Timed out');
      });`;
    const project = new RunnerProject(
      runner,
      { 'a.test.js': body },
      runner === 'vitest' ? { environment: 'jsdom' } : { testEnvironment: 'jsdom' },
    );
    expect(await project.test()).toMatchObject({ code: 0, counts: { added: 1 } });
  });
});
