const { readFileSync } = require('node:fs');
const { spawnTerminal } = require('ttysnap');

test('vim selects a word and saves a file', async () => {
  const term = await spawnTerminal('vim', ['-u', 'NONE', '-N', '-n'], {
    cols: 30,
    rows: 5,
    ready: '~',
  });
  await term.submit(':highlight Visual ctermbg=NONE ctermfg=NONE cterm=inverse');
  await term.type('ihello world');
  await term.press('Escape', '0', 'v', 'e');
  await expect(term.getByText('hell')).toHaveCellStyle({ inverse: true });
  await expect(term).toMatchScreenSnapshot({ region: { rows: 2 }, styles: false });

  await term.press('Escape');
  await term.submit(':wq ~/note.txt');
  await expect(term).toHaveRestoredTerminal();
  expect(readFileSync(`${term.home}/note.txt`, 'utf8')).toBe('hello world\n');
}, 30_000);
