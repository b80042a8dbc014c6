import { expect, test } from 'vitest';
import { Project } from '../helpers/project.js';

test('a failure over a long scrollback does not build every match', async () => {
  const project = new Project({
    'hint.mjs': String.raw`import { spawnTerminal } from 'ttysnap';
      import { matchers } from 'ttysnap/matchers';
      const script = 'yes ' + 'x'.repeat(78) + ' | head -n 12000; yes "" | head -n 30; echo end';
      const term = await spawnTerminal('sh', ['-c', script], { scrollback: 20000, timeout: 60000 });
      await term.waitForExit();
      console.log(await term.waitFor('x').catch((error) => error.message));
      const screen = term.screen({ scrollback: true });
      console.log('found on row', screen.find('x').row);
      console.log(matchers.toContainText.call({ isNot: true, utils: { RECEIVED_COLOR: String } }, screen, 'x').message());`,
  });
  const { out } = await project.node('--max-old-space-size=120', 'hint.mjs');
  expect(out).toContain('It has scrolled off, 9 rows above the screen.');
  expect(out).toContain('found on row 0');
  expect(out).toContain('and 935990 more');
});
