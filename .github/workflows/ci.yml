name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    container: debian:12 # Two of the drivers that are tested come from its packages.
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: .env/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: git config --global --add safe.directory "$PWD" && .ci/run
