import { type RecordOptions, recordTest } from '../record/record-test.js';
import { describeTest } from './export-command.js';
import { output } from './output.js';

export async function record(command: readonly string[], flags: RecordOptions): Promise<void> {
  const { data, text } = describeTest(await recordTest(command, flags), flags);
  output.result(data, text);
}
