// Each command loads its own code only when it runs, so that a one-shot command starts fast.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { packageFile, version } from '../../support/package.js';
import type { RecordOptions } from '../record/record-test.js';
import { runBatch } from './batch.js';
import type { DashboardFlags } from './dashboard.js';
import { addExploreCommand } from './explore-command.js';
import { withTestFlags } from './export-command.js';
import { examples, integer, themeFlag, withColor, withSize } from './flags.js';
import { output } from './output.js';
import type { DiffFlags } from './review.js';
import { RuntimeCaller } from './runtime-caller.js';
import type { ShowFlags } from './show.js';
import type { TabCommand } from './tab-command.js';
import { declareTabCommand, findTabCommand, runTabCommand, TAB_COMMANDS } from './tab-commands.js';

function addReviewCommands(program: Command): void {
  const command = (usage: string, about: string): Command =>
    program.command(usage).description(about).helpGroup('Review snapshots:');
  withColor(command('diff [base] [head]', 'show the goldens that differ between git revisions'))
    .option('--html <file>', 'write a self-contained page')
    .option('--markdown', 'print a pull-request comment or job summary')
    .option('--exit-code', 'exit with 1 if any golden differs')
    .addHelpText(
      'after',
      examples(
        'ttysnap diff                 HEAD against the working tree',
        'ttysnap diff main...         what this branch changed',
        'ttysnap diff v1 v2 --html diff.html',
      ),
    )
    .action(async (base: string | undefined, head: string | undefined, flags: DiffFlags) =>
      (await import('./review.js')).diff(base, head, flags),
    );
  withColor(command('review [base]', 'step through the changed goldens, and keep each or restore it from git'))
    .addHelpText('after', examples('npx vitest run -u && ttysnap review'))
    .action(async (base: string | undefined, flags: { color?: boolean }) =>
      (await import('./step-through.js')).stepThroughChanges(base, flags),
    );
  withColor(command('show <file>', 'show a golden, a .snap file, a test file or a trace'))
    .option('--name <text>', 'only the goldens whose name has this text')
    .option('--svg <file>', 'write an SVG picture; for a trace, an animated one')
    .option('--png <file>', 'write a PNG picture')
    .option('--gif <file>', 'write a trace as an animated GIF')
    .option('--html <file>', 'write a page; for a trace, with its steps')
    .addOption(themeFlag())
    .addHelpText('after', examples('ttysnap show __snapshots__/menu.test.js.snap --name "arrow key" --svg menu.svg'))
    .action(async (file: string, flags: ShowFlags) => (await import('./show.js')).showFile(file, flags));
  command('report [dir...]', "write a page of the last run's failures")
    .option('--html <file>', 'where to write it (default: .ttysnap/report.html)')
    .addHelpText('after', examples('ttysnap report', 'ttysnap report shard-1 shard-2 --html report.html'))
    .action(async (folders: string[], flags: { html?: string }) =>
      (await import('./review.js')).report(folders, flags),
    );
  command('unused', 'list the file goldens that the last whole, passing run did not use')
    .option('--remove', 'delete them')
    .action(async (flags: { remove?: boolean }) => (await import('./review.js')).unused(flags));
}

const DRIVING = 'Drive terminals:';

function addTabCommand(program: Command, tabCommand: TabCommand): void {
  const command = declareTabCommand(program, tabCommand).helpGroup(DRIVING);
  command.action(async () => {
    const caller = new RuntimeCaller();
    const reply = await runTabCommand(tabCommand, command, caller).finally(() => caller.disconnect());
    output.result(reply.data, reply.text);
    output.aside(reply.aside);
    process.exitCode = reply.exitCode;
  });
}

function addDrivingCommands(program: Command): void {
  const command = (usage: string, about: string): Command =>
    program.command(usage).description(about).helpGroup(DRIVING);
  command('batch', 'run the commands on the standard input, one on each line, until one fails')
    .addHelpText(
      'after',
      examples("ttysnap batch <<'END'", 'open app -- node menu.js', 'press app Down Enter --snapshot', 'END'),
    )
    .action(runBatch);
  command('mcp', 'serve these commands over the Model Context Protocol, on stdio').action(async () =>
    (await import('../mcp/server.js')).serveMcp(),
  );
  command('attach <tab>', 'use a tab from your own terminal; Ctrl+] detaches').action(async (tab: string) => {
    const reason = await (await import('../tabs/attach-client.js')).attachToTab(tab, output.warn);
    output.result({ reason }, reason);
  });
}

function addOtherCommands(program: Command): void {
  const command = (usage: string, about: string): Command =>
    program.command(usage).description(about).helpGroup('More:');
  withTestFlags(
    withSize(command('record <command...>', 'use a program, and get a test of what you did')),
    'recorded.test.js',
  )
    .addHelpText(
      'after',
      `\nCtrl+] takes a snapshot. Ctrl+\\ stops, and so does the program's exit.\n${examples('ttysnap record -o menu.test.js -- node menu.js')}`,
    )
    .action(async (words: string[], flags: RecordOptions) => (await import('./record.js')).record(words, flags));
  addExploreCommand(command('explore <command...>', 'look for crashes, hangs and leftovers, with resizes and keys'));
  command('dashboard', 'watch every terminal in a browser')
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <port>', 'the port to listen on (default: a free one)', integer)
    .option('--dir <dir>', 'the folder in which to find publishers')
    .option('--rescan-ms <ms>', 'how often to look for new ones', integer, 1000)
    .option('--demo', 'add a few terminals to look at')
    .action(async (flags: DashboardFlags) => (await import('./dashboard.js')).runDashboard(flags));
  command('skill', 'copy the skill for coding agents to DIR/ttysnap')
    .requiredOption('--path <dir>', "the agent's folder of skills")
    .action(({ path }: { path: string }) => {
      const folder = join(path, 'ttysnap');
      cpSync(packageFile('skills', 'ttysnap'), folder, { recursive: true });
      output.result({ folder }, `Wrote ${folder}.`);
    });
  program.command('serve', { hidden: true }).action(async () => (await import('../tabs/runtime.js')).runRuntime());
}

/** If `name` is that of a command that drives tabs, most others are not declared, which saves time on each step of a script. */
export function createProgram(name: string | undefined): Command {
  const program = new Command('ttysnap')
    .description('Review terminal snapshots, and drive terminals from scripts.')
    .version(version())
    .option('--json', 'print results and errors as JSON')
    .exitOverride()
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .addHelpText(
      'after',
      examples(
        'ttysnap diff main... --html diff.html',
        'ttysnap open app -- node menu.js',
        'ttysnap press app Down Enter --snapshot',
        'ttysnap export app -o menu.test.js',
      ),
    )
    .addHelpText('after', '\nExit codes: 0 done, 1 failed, 2 a wrong call.');
  const tabCommand = findTabCommand(name);
  if (tabCommand) addTabCommand(program, tabCommand);
  if (name === 'batch') addDrivingCommands(program);
  if (program.commands.length > 0) return program;
  addReviewCommands(program);
  for (const each of TAB_COMMANDS) addTabCommand(program, each);
  addDrivingCommands(program);
  addOtherCommands(program);
  return program;
}
