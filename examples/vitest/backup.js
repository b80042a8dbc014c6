import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import ora from 'ora';

const startedAt = new Date();
const spinner = ora(`Backup ${randomUUID()}`).start();
await sleep(45_000);
if (process.argv.includes('--verify')) {
  spinner.text = 'Verifying';
  await sleep(10_000);
}
spinner.succeed(`Started at ${startedAt.toISOString()}, took ${Date.now() - startedAt} ms`);
