// Installs the real agents into a scratch folder, and runs their suite in a network namespace that has only loopback.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withLoopbackOnly } from '../real/offline.js';

const PACKAGES = ['@openai/codex', '@anthropic-ai/claude-code'];
const folder = mkdtempSync(join(tmpdir(), 'ttysnap-agents-'));
try {
  writeFileSync(join(folder, 'package.json'), '{}');
  execFileSync('npm', ['install', '--ignore-scripts', '--silent', ...PACKAGES], { cwd: folder, stdio: 'inherit' });
  for (const name of PACKAGES) {
    console.log(name, JSON.parse(readFileSync(join(folder, 'node_modules', name, 'package.json'), 'utf8')).version);
  }
  const suite = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/agents/vitest.config.js'];
  const env = { ...process.env, TTYSNAP_TEST_AGENTS: join(folder, 'node_modules') };
  const { status, error } = spawnSync(...withLoopbackOnly(process.execPath, suite), { env, stdio: 'inherit' });
  if (error) {
    console.error('This suite needs Linux, with unshare and ip.');
  }
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
