import { defineConfig } from 'vitest/config';

export default defineConfig({ test: { setupFiles: ['ttysnap/mount', 'ttysnap/vitest'], testTimeout: 30_000 } });
