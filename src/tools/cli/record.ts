import { count } from '../../support/text.js';
import { type RecordOptions, recordTest } from '../record/record-test.js';
import { output } from './output.js';

export async function record(command: readonly string[], flags: RecordOptions): Promise<void> {
  const { file, snapshots, variables } = await recordTest(command, flags);
  const lines = [
    `Wrote ${file}, with ${count(snapshots, 'snapshot')}. Run it with: npx ${flags.runner} ${file}`,
    ...(variables.length > 0 ? [`It reads secrets from variables, so set these first: ${variables.join(', ')}`] : []),
  ];
  output.result({ file, snapshots, ...(variables.length > 0 && { variables }) }, lines.join('\n'));
}
