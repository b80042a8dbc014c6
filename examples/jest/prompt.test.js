const { input } = require('@inquirer/prompts');
const { mountTerminal } = require('ttysnap');

test('the prompt refuses a name that is taken', async () => {
  const isFree = jest.fn((name) => name !== 'app' || 'That name is taken');
  const term = await mountTerminal((io) => input({ message: 'Name', validate: isFree }, io), { cols: 30, rows: 3 });
  await term.submit('app');
  await expect(term).toMatchScreenSnapshot({ after: 'taken' });

  await term.submit('2');
  expect(await term.result).toBe('app2');
  expect(isFree).toHaveBeenCalledTimes(2);
});
