name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run --long

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: brew install chafa dialog fish fzf htop libsixel tmux
      - run: npm ci
      - run: npm test
        env:
          TTYSNAP_TEST_OLD_BASH: /bin/bash

  # Most of the suite needs a POSIX shell, so Windows runs the tests that were written for it.
  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Install the packed package beside the tests
        run: |
          mkdir ../project
          cp test/wine/program.js test/wine/windows.test.js ../project
          npm pack --ignore-scripts --pack-destination ../project
          cd ../project
          echo '{ "jest": { "setupFilesAfterEnv": ["ttysnap/jest"], "testTimeout": 120000 } }' > package.json
          npm install ./ttysnap-*.tgz jest@30
      - run: npx jest
        working-directory: ../project
