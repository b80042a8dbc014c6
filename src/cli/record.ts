import { recordTest, type RecordOptions } from '../recorder/record-test.js';
import { count } from '../support/text.js';
import { output } from './output.js';

export async function record(command: readonly string[], flags: RecordOptions): Promise<void> {
  const { file, snapshots } = await recordTest(command, flags);
  const advice = `Run it with: npx ${flags.runner} ${file}`;
  output.result({ file, snapshots }, `Wrote ${file}, with ${count(snapshots, 'snapshot')}. ${advice}`);
}
