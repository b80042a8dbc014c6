import { expect, test } from 'vitest';
import { errorOf, listener, node, readsOf, sh } from '../helpers/helpers.js';

const sgr = (...reports: string[]) => reports.map((report) => `\x1b[<${report}`);

test('clicks, buttons, modifiers and the wheel', async () => {
  const term = await listener('\x1b[?1000;1006h');
  await term.mouse.click({ row: 1, col: 2, button: 'right', modifiers: ['Ctrl'] });
  await term.mouse.move({ row: 5, col: 5 });
  await term.mouse.wheel({ deltaY: -2 });
  await term.mouse.dblclick({ row: -1, col: 0 });
  expect(await readsOf(term)).toEqual(
    sgr('18;3;2M', '18;3;2m', '64;6;6M', '64;6;6M', '0;1;50M', '0;1;50m', '0;1;50M', '0;1;50m'),
  );
});

test('a drag reports each cell that it crosses, and a move keeps the button', async () => {
  const term = await listener('\x1b[?1002;1006h');
  await term.mouse.drag({ row: 0, col: 0 }, { row: 1, col: 3 });
  await term.mouse.down({ row: 0, col: 0, button: 'middle' });
  await term.mouse.move({ row: 0, col: 1 });
  await term.mouse.up({ row: 0, col: 1 });
  await term.mouse.move({ row: 0, col: 2 });
  expect(await readsOf(term)).toEqual(
    sgr('0;1;1M', '32;2;1M', '32;3;2M', '32;4;2M', '0;4;2m', '1;1;1M', '33;2;1M', '1;2;1m'),
  );
});

test.each([
  ['9', ['\x1b[M \x84!']],
  ['1000', ['\x1b[M \x84!', '\x1b[M#\x84!']],
  ['1000;1005', ['\x1b[M \xc2\x84!', '\x1b[M#\xc2\x84!']],
  ['1000;1015', ['\x1b[32;100;1M', '\x1b[35;100;1M']],
  ['1000;1016', sgr('0;896;9M', '0;896;9m')],
])('a click under modes %s', async (modes, reads) => {
  const term = await listener(`\x1b[?${modes}h`);
  await term.mouse.click({ row: 0, col: 99 });
  expect(await readsOf(term)).toEqual(reads);
});

test('the mouse is refused when the program has not asked for it, and outside the screen', async () => {
  const term = await listener();
  await expect(term.mouse.click({ row: 0, col: 0 })).rejects.toMatchObject({ code: 'MOUSE_NOT_ENABLED' });
  await expect(term.mouse.click({ row: 50, col: 0 })).rejects.toMatchObject({ code: 'OUT_OF_RANGE' });
});

test('a locator clicks text that follows CJK and emoji', async () => {
  const term = await listener('\x1b[?1003;1006h日本👩‍👩‍👧e\u0301 OK \x1b[7mOK\x1b[m ');
  await term.getByText('OK').first().click();
  await term.getByText('OK', { style: { inverse: true } }).hover();
  await term.getByStyle({ inverse: true }).click({ button: 'right' });
  expect(await readsOf(term)).toEqual(sgr('0;9;1M', '0;9;1m', '35;12;1M', '2;12;1M', '2;12;1m'));
});

test('a locator is lazy, and narrows', async () => {
  const term = await sh('read x; printf "a a\\na"; read x');
  const all = term.getByText('a');
  await term.submit();
  await expect(all).toHaveMatchCount(3);
  const places = [all.nth(1), all.last(), all.within({ col: 1 })].map((each) =>
    each.matches().map(({ row, col }) => [row, col]),
  );
  expect(places).toEqual([[[1, 2]], [[2, 0]], [[1, 2]]]);
});

test('an action on several matches lists them', async () => {
  const term = await sh('printf "OK  OK"; read x', { rows: 2 });
  await term.waitFor('OK  OK');
  const error = await errorOf(() => term.getByText('OK').click());
  expect(error.code).toBe('AMBIGUOUS_LOCATOR');
  expect(error.message).toMatchSnapshot();
});

test('a click on a target that blinks does not wait for the screen to settle', async () => {
  const term = await node(String.raw`let isOn = false;
    process.stdin.setRawMode(true).on('data', (report) => process.stdout.write('\x1b[3H' + report.toString().slice(2)));
    process.stdout.write('\x1b[?1000;1006hMenu');
    setInterval(() => process.stdout.write('\x1b[2H' + ((isOn = !isOn) ? 'OK' : '  ')), 20);`);
  // With no timeout to run into, only the grace can end the wait.
  await term.getByText('OK').click({ timeout: 3_600_000, settle: 600 });
  await expect(term).toContainText('<0;1;2m');
});
