name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - if: runner.os == 'Linux'
        run: bash .ci/run
      - if: runner.os != 'Linux'
        run: cargo test --locked --workspace
      - run: cargo run --locked --profile dist -- --demo report
      - uses: actions/upload-artifact@v4
        with:
          name: session-insight-${{ runner.os }}-${{ runner.arch }}
          path: |
            target/dist/session-insight
            target/dist/session-insight.exe
          if-no-files-found: error
