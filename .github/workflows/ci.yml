name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  all-checks:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # pip cannot install from a shallow clone's URL
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
      - run: .ci/sanitize

  readme:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
        include:
          - { system: ubuntu-24.04-arm, python: "3.12" }
          - { system: macos-15-intel, python: "3.13", without-compiler: true }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - name: Hide the compiler, so that Zig builds the compiled parts
        if: matrix.without-compiler
        run: echo CXX=false >> "$GITHUB_ENV"
      - run: python scripts/enumerate.py tetromino
      - run: python scripts/test.py
