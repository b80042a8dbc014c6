name: Tests

on: pull_request

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the diff needs the base branch
      - uses: actions/setup-node@v7
      - run: npm ci && npm test

      - name: Show changed goldens
        if: ${{ !cancelled() }}
        run: npx ttysnap diff "origin/$GITHUB_BASE_REF..." --markdown --html review/diff.html >> "$GITHUB_STEP_SUMMARY"

      - name: Report failures
        if: failure()
        run: npx ttysnap report --html review/report.html

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: terminal-review
          path: review
          if-no-files-found: ignore
