# A tag builds and publishes. A run started by hand only builds. See docs/install.md.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/build.yml

  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: python3 packaging/check_versions.py "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

  binary:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { platform: linux-arm64, target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, target: x86_64-apple-darwin, os: macos-15-intel }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, os: macos-latest }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.platform == 'win32-x64' && 'session-insight.exe' || 'session-insight' }}
      # So that the binary needs neither the system's zlib nor Visual C++'s runtime.
      LIBZ_SYS_STATIC: "1"
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable && rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y musl-tools
          echo "TARGET_CC=musl-gcc" >> "$GITHUB_ENV"
      - name: Build the binary and its wheel
        run: |
          options=(--profile dist --target "$TARGET" --out out/wheels)
          # A static binary runs on either C library, so its wheel has both tags.
          if [[ $RUNNER_OS == Linux ]]; then options+=(--compatibility manylinux2014 musllinux_1_1); fi
          pipx run 'maturin>=1.9,<2' build "${options[@]}"
          mkdir -p "out/$TARGET" out/archives
          cp "target/$TARGET/dist/$PROGRAM" LICENSE README.md "out/$TARGET"
      - name: Run both
        run: |
          "out/$TARGET/$PROGRAM" --demo report
          pipx run --spec out/wheels/*.whl session-insight --demo report
      - name: Archive the binary
        working-directory: out/${{ matrix.target }}
        run: |
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "../archives/session-insight-$TARGET.zip" "$PROGRAM" LICENSE README.md
          else
            tar -czf "../archives/session-insight-$TARGET.tar.gz" "$PROGRAM" LICENSE README.md
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.platform }}
          path: out
          if-no-files-found: error

  packages:
    needs: binary
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
          merge-multiple: true
          path: out
      - run: pipx run 'maturin>=1.9,<2' sdist --out out/wheels
      - name: Pack for npm, and run the result
        run: |
          python3 packaging/npm/pack.py --out out/npm --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --linux-x64 out/x86_64-unknown-linux-musl/session-insight \
            --linux-arm64 out/aarch64-unknown-linux-musl/session-insight \
            --darwin-x64 out/x86_64-apple-darwin/session-insight \
            --darwin-arm64 out/aarch64-apple-darwin/session-insight \
            --win32-x64 out/x86_64-pc-windows-msvc/session-insight.exe
          npm install --global --offline --prefix "$RUNNER_TEMP/npm" \
            ./out/npm/session-insight-[0-9]*.tgz ./out/npm/session-insight-linux-x64-*.tgz
          "$RUNNER_TEMP/npm/bin/session-insight" --demo report
      - working-directory: out/archives
        run: sha256sum session-insight-* > SHA256SUMS
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: |
            out/archives
            out/wheels
            out/npm

  github:
    if: github.event_name == 'push'
    needs: [test, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes archives/*
        env:
          GH_TOKEN: ${{ github.token }}

  pypi:
    if: github.event_name == 'push'
    needs: [test, packages]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true

  npm:
    if: github.event_name == 'push'
    needs: [test, packages]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release
      - name: Publish the binaries, and then the launcher that depends on them
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for package in ./npm/session-insight-[a-z]*.tgz ./npm/session-insight-[0-9]*.tgz; do
            name=$(basename "$package" "-${GITHUB_REF_NAME#v}.tgz")
            # A second run passes over what the first one published.
            if [[ -z $(npm view "$name@${GITHUB_REF_NAME#v}" version 2>/dev/null) ]]; then
              npm publish --provenance --access public "$package"
            fi
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
