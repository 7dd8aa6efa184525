name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/build
      - name: The sandbox holds
        if: runner.os != 'Windows'
        run: npx vitest run test/sandbox/proof.test.ts
      - name: The tests
        if: ${{ !cancelled() && runner.os != 'Windows' }}
        run: npm test
      - name: The tests of what runs on Windows
        if: runner.os == 'Windows'
        run: >-
          npx vitest run src/text src/input src/trace src/behavior src/policy src/transcripts src/audit src/guard
          test/audit.test.ts test/guard.test.ts test/policy.test.ts test/windows.test.ts
