# Builds and tests the wheels and the source package. They are kept with the run, and not published.
# pyproject.toml says for which Pythons the wheels are built, and how each is tested.
name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  wheels:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
      - uses: pypa/cibuildwheel@v4.4.0
      - uses: actions/upload-artifact@v7
        with:
          name: wheels-${{ matrix.system }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  source:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      # Without options, this builds a wheel from the source package, which shows that it is whole.
      - run: pipx run build
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist/*.tar.gz
          if-no-files-found: error
