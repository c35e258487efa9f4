# Pushing a tag such as v0.1.0 builds the three archives and the page's zip, and drafts a release with them.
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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old C library, so that the program starts on most systems. An image outlives the runner of its name.
          - { system: ubuntu-latest, container: "ubuntu:22.04", program: target/release/holmberg }
          - { system: macos-latest, program: target/release/holmberg }
          - { system: windows-latest, program: target/release/holmberg.exe }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    env:
      # The address of the published page, which Share then puts into links.
      HOLMBERG_PAGE: ${{ vars.HOLMBERG_PAGE }}
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # So that it starts without the Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Fit out the container
        if: matrix.container
        run: |
          apt-get update && apt-get install -y --no-install-recommends build-essential ca-certificates curl git python3
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: cargo build --release --locked
      - name: Add Intel Macs to the program
        if: runner.os == 'macOS'
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --release --locked --target x86_64-apple-darwin
          lipo -create target/release/holmberg target/x86_64-apple-darwin/release/holmberg -output universal
          mv universal target/release/holmberg
      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: test "$(${{ matrix.program }} --version)" = "holmberg ${GITHUB_REF_NAME#v}"
      - name: Run it, with no GPU
        run: ${{ matrix.program }} run figure-eight --precision double --steps 100 --out "$RUNNER_TEMP/end.hdf5"
      - name: Fetch the DirectX Shader Compiler
        if: runner.os == 'Windows'
        run: |
          gh release download v1.8.2502 --repo microsoft/DirectXShaderCompiler --pattern 'dxc_*.zip' --output dxc.zip
          7z x dxc.zip -odxc
          printf 'DXC=dxc\nPYTHON=python\n' >> "$GITHUB_ENV"
        env:
          GH_TOKEN: ${{ github.token }}
      - run: scripts/bundle ${{ matrix.program }} dist
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.system }}", path: dist/* }

  page:
    runs-on: ubuntu-latest
    env:
      HOLMBERG_PROJECT: ${{ github.server_url }}/${{ github.repository }}/releases
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - run: scripts/web --zip
      - uses: actions/upload-artifact@v4
        with: { name: page, path: target/holmberg-*-web.zip }

  draft:
    if: github.ref_type == 'tag'
    needs: [build, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - run: sha256sum holmberg-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes holmberg-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
