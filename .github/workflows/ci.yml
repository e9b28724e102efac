# Checked with actionlint, and not yet run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  linux:
    name: Everything, on Debian 12
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # .ci/run installs Debian's packages.
      image: node:20-bookworm
      # An init reaps the processes that tests orphan, and the sandbox's tests make namespaces.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          # The packaging tests clone this repository.
          fetch-depth: 0
          persist-credentials: false
      # The checkout belongs to the runner's user, and the container runs as root.
      - run: git config --system --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  macos:
    name: The quick tests, on macOS
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npx -y pnpm@12.30.1 install --frozen-lockfile
      - run: npx -y pnpm@12.30.1 test
