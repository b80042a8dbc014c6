import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import { ask, connectToRuntime } from '../daemon/client.js';
import { codeOf, unknownTab, type Request } from '../daemon/protocol.js';
import { invalid } from '../support/validate.js';
import { examples, integer, themeFlag, withSize } from './flags.js';
import { output } from './output.js';

type Flags = Record<string, string | number | boolean | undefined>;
type Result = Record<string, unknown>;

interface TabInfo extends Record<'name' | 'command', string>, Record<'cols' | 'rows', number> {
  readonly exit: { code: number | null; signal: string | null } | null;
}

/** Without a runtime, a command that names no tab has nothing to do. */
async function send(request: Request): Promise<Result> {
  const opens = request.action === 'open' || request.action === 'exec';
  const connection = await connectToRuntime(opens, request.action === 'stop', output.warn);
  if (!connection && request.tab !== undefined) throw unknownTab(request.tab, []);
  try {
    return connection ? await ask(connection, opens ? { ...request, env: process.env } : request, output.warn) : {};
  } finally {
    connection?.socket.destroy();
  }
}

const run = async (request: Request): Promise<void> => output.result(await send(request));

const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Meta'];
const held = (flags: Flags): string[] => MODIFIERS.filter((name) => flags[name.toLowerCase()]);
const themeOf = async ({ theme }: Flags): Promise<unknown> =>
  theme && (await import('./files.js')).readTheme(theme as string);

function withModifiers(command: Command): Command {
  return MODIFIERS.reduce((each, name) => each.option(`--${name.toLowerCase()}`, `hold ${name}`), command);
}

function addInput(tab: (usage: string, about: string) => Command): void {
  for (const [action, about] of [
    ['type', 'type text, one key at a time'],
    ['paste', 'paste text'],
  ] as const) {
    tab(`${action} <tab> <text>`, about).action((name: string, text: string) => run({ action, tab: name, text }));
  }
  withModifiers(tab('press <tab> <key...>', 'press keys or chords'))
    .addHelpText('after', examples('ttysnap press app Down Down Enter', 'ttysnap press app Ctrl+A    (or: A --ctrl)'))
    .action((name: string, keys: string[], flags: Flags) =>
      run({ action: 'press', tab: name, keys: keys.map((key) => [...held(flags), key].join('+')) }),
    );
  withSize(tab('resize <tab>', 'change the size')).action((name: string, flags: Flags) => {
    if (flags.cols === undefined && flags.rows === undefined) throw invalid('resize needs --cols or --rows.');
    return run({ action: 'resize', tab: name, ...flags });
  });
}

function addMouse(tab: (usage: string, about: string) => Command): void {
  const button = (): Option => new Option('--button <button>', 'the button').choices(['left', 'middle', 'right']);
  const withCell = (command: Command): Command =>
    withModifiers(command.option('--x <col>', 'column, from 0', integer).option('--y <row>', 'row, from 0', integer));
  const at = (flags: Flags): object => ({ col: flags.x, row: flags.y, button: flags.button, modifiers: held(flags) });
  const abouts = {
    click: 'click a cell or some text',
    'mouse-down': 'press a button',
    'mouse-up': 'release a button',
    'mouse-move': 'move the mouse',
  };
  for (const [action, about] of Object.entries(abouts)) {
    const command = withCell(tab(`${action} <tab>`, about)).addOption(button());
    if (action === 'click')
      command.addOption(new Option('--text <text>', 'click the one place that shows this').conflicts(['x', 'y']));
    command.action((name: string, flags: Flags) => {
      const hasCell = flags.x !== undefined && flags.y !== undefined;
      if (!hasCell && flags.text === undefined)
        throw invalid(`${action} needs --x and --y${action === 'click' ? ', or --text' : ''}.`);
      return run({ action, tab: name, text: flags.text, at: at(flags) });
    });
  }
  const drag = tab('drag <tab>', 'drag from one cell to another');
  for (const end of ['from', 'to'])
    drag
      .requiredOption(`--${end}-x <col>`, 'column, from 0', integer)
      .requiredOption(`--${end}-y <row>`, 'row, from 0', integer);
  withModifiers(drag.addOption(button())).action((name: string, flags: Flags) =>
    run({
      action: 'drag',
      tab: name,
      at: at({ ...flags, x: flags.fromX, y: flags.fromY }),
      to: { col: flags.toX, row: flags.toY },
    }),
  );
  withCell(
    tab('wheel <tab>', 'turn the wheel').requiredOption(
      '--delta-y <n>',
      'notches: positive is down, negative is up',
      integer,
    ),
  ).action((name: string, flags: Flags) =>
    run({ action: 'wheel', tab: name, at: { ...at(flags), deltaY: flags.deltaY } }),
  );
}

function addReading(tab: (usage: string, about: string) => Command): void {
  const stable = (usage: string, about: string): Command =>
    tab(usage, about).option('--wait-stable <ms>', 'wait until the screen has been still for this long', integer);
  stable('snapshot <tab>', 'print the settled screen')
    .addOption(
      new Option('--format <format>', 'what to print')
        .choices(['text', 'golden', 'ansi', 'json', 'html', 'svg'])
        .default('text'),
    )
    .addOption(themeFlag())
    .action(async (name: string, flags: Flags) => {
      const result = await send({ action: 'snapshot', tab: name, ...flags, theme: await themeOf(flags) });
      output.result(result, typeof result.screen === 'string' ? result.screen : JSON.stringify(result.screen));
    });
  stable('screenshot <tab> <file>', 'save the settled screen as .png, .svg or .html')
    .addOption(themeFlag())
    .action(async (name: string, file: string, flags: Flags) => {
      const kind = (['png', 'svg', 'html'] as const).find((each) => extname(file).toLowerCase() === `.${each}`);
      if (!kind) throw invalid('The file must end in .png, .svg or .html.');
      const { screen } = await send({
        action: 'snapshot',
        tab: name,
        ...flags,
        format: kind === 'html' ? kind : 'svg',
        theme: await themeOf(flags),
      });
      (await import('./pictures.js')).writePicture(file, kind, screen as string, name);
      output.result({ file });
    });
  stable('fetch <tab>', 'print all retained text, and the frames of full-screen programs').action(
    async (name: string, flags: Flags) => {
      const result = await send({ action: 'fetch', tab: name, ...flags });
      const frames = (result.frames as string[]).map(
        (frame, index, all) => `--- full-screen frame ${index + 1} of ${all.length} ---\n${frame}`,
      );
      output.result(result, [result.text, ...frames].filter(Boolean).join('\n'));
    },
  );
  tab('wait <tab> <text>', 'wait for text to appear, or to go')
    .option('--regex', 'the text is a regular expression')
    .option('--gone', 'wait until it is absent')
    .option('--timeout <ms>', 'give up after this long (default: 5000)', integer)
    .action((name: string, text: string, flags: Flags) => run({ action: 'wait', tab: name, text, ...flags }));
}

/** The commands that drive the tabs of this folder's runtime. */
export function addTabCommands(program: Command): void {
  const tab = (usage: string, about: string): Command =>
    program.command(usage).description(about).helpGroup('Drive terminals:');
  withSize(tab('open <tab> [command...]', 'make sure that a tab exists: a shell, or a command'))
    .addHelpText(
      'after',
      examples('ttysnap open build', 'ttysnap open editor --cols 100 --rows 30 -- vim -n notes.txt'),
    )
    .action((name: string, command: string[], flags: Flags) => run({ action: 'open', tab: name, command, ...flags }));
  tab('exec <tab> <line>', 'type a line and Enter, opening a shell if need be')
    .option('--wait', "print the output, and exit with the command's status")
    .option('--timeout <ms>', 'with --wait, give up after this long and exit with 124 (default: never)', integer)
    .action(async (name: string, line: string, flags: Flags) => {
      if (flags.timeout !== undefined && !flags.wait) throw invalid('--timeout needs --wait.');
      try {
        const result = await send({ action: 'exec', tab: name, line, ...flags });
        output.result(result, result.output as string | undefined);
        process.exitCode = result.exitCode as number | undefined;
      } catch (error) {
        output.fail(error);
        // As timeout(1) does, since 1 is what most failing commands give.
        if (codeOf(error) === 'WAIT_TIMEOUT') process.exitCode = 124;
      }
    });
  addInput(tab);
  addMouse(tab);
  addReading(tab);
  tab('attach <tab>', 'use a tab from your own terminal; Ctrl+] detaches').action(async (name: string) =>
    (await import('./attach.js')).attachTo(name),
  );
  tab('list', 'list the tabs of this folder').action(async () => {
    const tabs = ((await send({ action: 'list' })).tabs ?? []) as TabInfo[];
    const width = Math.max(...tabs.map(({ name }) => name.length));
    const lines = tabs.map(({ name, cols, rows, exit, command }) =>
      [
        name.padEnd(width),
        `${cols}x${rows}`.padEnd(7),
        (exit ? `exited ${exit.signal ?? exit.code}` : 'running').padEnd(8),
        command,
      ].join('  '),
    );
    output.result({ tabs }, lines.join('\n') || 'No tabs.');
  });
  tab('close [tab]', 'end a tab and all that it started')
    .option('--all', 'end every tab, and the runtime')
    .action(async (name: string | undefined, { all }: Flags) => {
      if (Boolean(all) === (name !== undefined)) throw invalid('close needs either a tab or --all.');
      output.result({
        closed: all ? [] : [name],
        ...(await send(all ? { action: 'stop' } : { action: 'close', tab: name })),
      });
    });
}
