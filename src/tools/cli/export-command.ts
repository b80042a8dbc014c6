import { type Command, Option } from 'commander';
import { count } from '../../support/text.js';
import type { TestFlags, WrittenTest } from '../record/test-file.js';
import type { OnTab } from '../tabs/messages.js';
import { examples } from './flags.js';
import { type Reply, sendToTab, type TabCommand, withTab } from './tab-command.js';

/** The flags of the commands that write a test. */
export function withTestFlags(command: Command, defaultFile: string): Command {
  return command
    .option('-o, --output <file>', 'the test to write', defaultFile)
    .addOption(
      new Option('--runner <runner>', 'the runner to write it for').choices(['vitest', 'jest']).default('vitest'),
    )
    .option('--force', 'replace the file if it exists')
    .option('--copy-from <dir>', 'run in a copy of this folder (default: the current one)')
    .addOption(new Option('--cwd <dir>', 'run in this folder itself, and not in a copy').conflicts('copyFrom'));
}

export function describeTest({ file, snapshots, variables }: WrittenTest, { runner }: TestFlags): Reply {
  const command = runner === 'vitest' ? 'vitest run' : runner;
  const lines = [
    `Wrote ${file}, with ${count(snapshots, 'snapshot')}. Run it with: npx ${command} ${file}`,
    ...(variables.length > 0 ? [`It reads secrets from variables, so set these first: ${variables.join(', ')}`] : []),
  ];
  return { data: { file, snapshots, ...(variables.length > 0 && { variables }) }, text: lines.join('\n') };
}

export const EXPORT_COMMAND: TabCommand<OnTab & TestFlags> = {
  name: 'export',
  about: 'write what was done to a tab as a test, with a golden for each snapshot',
  declare: (command) =>
    withTestFlags(withTab(command), 'exported.test.js').addHelpText(
      'after',
      examples('ttysnap export app -o menu.test.js --runner jest'),
    ),
  run: async (input, caller) => describeTest(await sendToTab(caller, { action: 'export', ...input }), input),
};
