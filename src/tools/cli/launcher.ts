#!/usr/bin/env node
// Runs the bundle of main.ts as this module's own body, from compiled code that is kept between commands.
import { compileFile, saveCompiledCode } from '../../support/code-cache.js';

process.once('exit', saveCompiledCode);
const runMain = compileFile(`${__dirname}/cli.body`, ['exports', 'require', '__filename'], 'latin1');
runMain(require.cache[__filename]?.exports, require, __filename);
