name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # The tests use Debian's Chromium, Slurm and PostgreSQL.
    container:
      image: rust:1.95-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Install what .ci/run starts from
        run: |
          git config --global --add safe.directory '*'
          rustup component add clippy rustfmt
          rustup target add wasm32-unknown-unknown
          apt-get update && apt-get install -y python3-venv bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo build --locked
      - run: target/debug/sampler report examples/experiment -o report
